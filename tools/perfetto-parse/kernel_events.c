#include "kernel_events.h"

#include <stdlib.h>

#define WAKE "comm=1s pid=2d prio=3d target_cpu=5d"
#define REQUEST "dev=1B sector=2u nr_sector=3u bytes=4u rwbs=5s comm=6s cmd=7s"
#define ENDED_REQUEST "dev=1B sector=2u nr_sector=3u error=4d error=7d rwbs=5s cmd=6s"
#define BIO "dev=1B sector=2u nr_sector=3u rwbs=4s comm=5s"
#define BLOCK_IO "dev=1B sector=2u nr_sector=3u bytes=4u ioprio=5u rwbs=6s comm=7s"
#define PAGE "dev=4F ino=2u pfn=1u ofs=3P"
#define CLOCK "name=1s state=2u cpu_id=3u"
#define FENCE "context=1u driver=2s seqno=3u timeline=4s"

/*
 * Each field is KEY=NUMBER and a type. The keys are those that tc-ftrace-parse gives.
 *
 *   s  text        d  signed      u  unsigned      K  the key of a kernel symbol
 *   S  a task's state             P  a page index, to be given in bytes
 *   B  a disk's dev_t             F  a file system's dev_t
 *   x  hex after 0x, which is text in a record
 */
static const struct {
	uint32_t id;
	const char *name, *fields;
} descriptions[] = {
	{ PRINT, "tracing_mark_write", "" },
	{ GENERIC, "", "" },
	{ SYS_ENTER, "sys_enter", "id=1d" },
	{ SYS_EXIT, "sys_exit", "id=1d ret=2d" },

	{ SCHED_SWITCH, "sched_switch",
	  "prev_comm=1s prev_pid=2d prev_prio=3d prev_state=4S next_comm=5s next_pid=6d next_prio=7d" },
	{ SCHED_WAKEUP, "sched_wakeup", WAKE },
	{ SCHED_WAKING, "sched_waking", WAKE },
	{ SCHED_WAKEUP_NEW, "sched_wakeup_new", WAKE },
	{ 18, "sched_blocked_reason", "pid=1d iowait=3u io_wait=3u caller=2K" },
	{ TASK_NEWTASK, "task_newtask", "pid=1d comm=2s clone_flags=3u oom_score_adj=4d" },
	{ TASK_RENAME, "task_rename", "pid=1d oldcomm=2s newcomm=3s oom_score_adj=4d" },
	{ 237, "sched_process_exec", "filename=1s pid=2d old_pid=3d" },
	{ 238, "sched_process_exit", "comm=1s pid=2d prio=4d" },
	{ 239, "sched_process_fork", "comm=1s pid=2d child_comm=3s child_pid=4d" },
	{ 240, "sched_process_free", "comm=1s pid=2d prio=3d" },
	{ 242, "sched_process_wait", "comm=1s pid=2d prio=3d" },
	{ 353, "sched_pi_setprio", "comm=1s pid=4d oldprio=3d newprio=2d" },
	{ 326, "oom_score_adj_update", "pid=3d comm=1s oom_score_adj=2d" },
	{ 67, "cgroup_attach_task", "dst_root=1d dst_level=6d dst_path=7s pid=3d comm=4s" },

	{ 45, "block_rq_issue", REQUEST },
	{ 126, "block_rq_insert", REQUEST },
	{ 125, "block_rq_complete", ENDED_REQUEST },
	{ 129, "block_rq_requeue", ENDED_REQUEST },
	{ 115, "block_bio_backmerge", BIO },
	{ 118, "block_bio_frontmerge", BIO },
	{ 119, "block_bio_queue", BIO },
	{ 122, "block_getrq", BIO },
	{ 117, "block_bio_complete", "dev=1B sector=2u nr_sector=3u error=4d rwbs=5s" },
	{ 546, "block_io_start", BLOCK_IO },
	{ 547, "block_io_done", BLOCK_IO },
	{ 97, "mm_filemap_add_to_page_cache", PAGE },
	{ 98, "mm_filemap_delete_from_page_cache", PAGE },
	{ RECLAIM_BEGIN, "mm_vmscan_direct_reclaim_begin",
	  "order=1d may_writepage=2d gfp_flags=3u" },
	{ RECLAIM_END, "mm_vmscan_direct_reclaim_end", "nr_reclaimed=1u" },
	{ 313, "rss_stat", "mm_id=4u curr=3u member=1d size=2d" },

	{ 11, "cpu_frequency", "state=1u cpu_id=2u" },
	{ 12, "cpu_frequency_limits", "min_freq=1u max_freq=2u cpu_id=3u" },
	{ 13, "cpu_idle", "state=1u cpu_id=2u" },
	{ 14, "clock_enable", CLOCK },
	{ 15, "clock_disable", CLOCK },
	{ 16, "clock_set_rate", CLOCK },
	{ 320, "clk_enable", "name=1s" },
	{ 321, "clk_disable", "name=1s" },
	{ 322, "clk_set_rate", "name=1s rate=2u" },
	{ 332, "gpu_frequency", "state=2u gpu_id=1u" },
	{ 113, "suspend_resume", "action=1s val=2d start=3u" },

	{ 24, "softirq_entry", "vec=1u" },
	{ 25, "softirq_exit", "vec=1u" },
	{ 26, "softirq_raise", "vec=1u" },
	{ 36, "irq_handler_entry", "irq=1d name=2s" },
	{ 37, "irq_handler_exit", "irq=1d ret=2d" },
	{ WORK_START, "workqueue_execute_start", "work=1u function=2K" },
	{ WORK_END, "workqueue_execute_end", "work=1u function=2K" },

	{ 50, "binder_transaction",
	  "transaction=1d dest_node=2d dest_proc=3d dest_thread=4d reply=5d flags=7x code=6x" },
	{ 51, "binder_transaction_received", "transaction=1d" },
	{ 52, "binder_set_priority", "proc=1d thread=2d old=3u new=4u desired=5u" },
	{ 323, "binder_transaction_alloc_buf",
	  "transaction=2d data_size=1u offsets_size=3u extra_buffers_size=4u" },
	{ 486, "binder_return", "cmd=1u" },
	{ 414, "dma_fence_init", FENCE },
	{ 415, "dma_fence_emit", FENCE },
	{ 416, "dma_fence_signaled", FENCE },
	{ FENCE_WAIT_START, "dma_fence_wait_start", FENCE },
	{ FENCE_WAIT_END, "dma_fence_wait_end", FENCE },
	{ FUNCTION_ENTRY, "funcgraph_entry", "depth=1d func=2K" },
	{ FUNCTION_EXIT, "funcgraph_exit", "depth=2d func=3K" },
};

static const struct {
	uint32_t id;
	struct marker_fields fields;
} markers[] = {
	{ 331, { .flags = 1, .name = 2, .pid = 3, .value = 4 } }, /* the event called 0 */
	{ 80, { .pid = 1, .name = 2, .begins = 3 } },		  /* mdss */
	{ 333, { .pid = 1, .name = 2, .letter = 3, .value = 4, .begins = 5 } }, /* sde */
	{ 348, { .pid = 1, .name = 4, .letter = 5, .value = 6 } },		/* dpu */
	{ 349, { .pid = 1, .name = 4, .letter = 5, .value = 6 } },		/* g2d */
	{ 350, { .name = 1, .pid = 2, .letter = 3, .value = 4 } },		/* mali */
	{ 467, { .letter = 2, .pid = 3, .name = 4, .value = 5 } },		/* lwis */
	{ 484, { .pid = 1, .name = 2, .begins = 3, .letter = 4, .value = 5 } }, /* samsung */
};

static void add_fields(struct kernel_event *event, const char *text)
{
	while (*text) {
		struct event_field *const field = &event->fields[event->field_count++];
		const struct tc_str key = { text, strcspn(text, "=") };
		char *end;

		field->number = (uint32_t)strtoul(text + key.size + 1, &end, 10);
		field->type = *end++;
		tc_set_printed(&field->member,
			       TC_PRINT(tc_print(TC_PRINT(field->member.text, ",\""), key), "\":"));
		tc_set_printed(&field->pair, TC_PRINT(tc_print(tc_print(field->pair.text,
									TC_IS(key, "next_comm") ?
										TC_STR(" ==> ") :
										TC_STR(" ")),
							       key),
						      "="));
		if (field->type == 'K')
			event->symbol_field = field->number;
		text = end + (*end == ' ');
	}
}

static struct kernel_event *add_event(struct kernel_events *events, uint32_t id, const char *name)
{
	events->by_id[id] = tc_zeroed(1, sizeof(struct kernel_event));
	events->by_id[id]->name = tc_str_of(name);
	return events->by_id[id];
}

void list_kernel_events(struct kernel_events *events)
{
	for (size_t i = 0; i < TC_COUNT(descriptions); i++)
		add_fields(add_event(events, descriptions[i].id, descriptions[i].name),
			   descriptions[i].fields);
	for (size_t i = 0; i < TC_COUNT(markers); i++)
		add_event(events, markers[i].id, "tracing_mark_write")->marker = &markers[i].fields;
}

void free_kernel_events(struct kernel_events *events)
{
	for (size_t id = 0; id < MAX_EVENT_ID; id++)
		tc_free(events->by_id[id]);
}
