/*
 * The bodies that get typed args: as the kernel prints them, now and formerly, and as trace-cmd and
 * traceconv do. The first form that fits the whole body wins. If none does, the body's pairs get
 * the types that their keys have here, in any order.
 *
 * {T:key} is a value of type T, and {T} takes its key from the "key=" before it. The text between
 * two values is 16 bytes at most.
 *
 *   d  decimal          i  decimal, or hex after 0x      w  text up to a blank
 *   x  hex              X  hex, but decimal from traceconv
 *   s  a short text, such as a name                      t  text of any length
 *   S  a task's state   P  a page index, to be given in bytes
 *   B  a disk's dev_t   F  a file system's dev_t
 */
#include "args.h"

const struct form_group form_groups[] = {
	{ "sched_switch",
	  { "prev_comm={s} prev_pid={d} prev_prio={d} prev_state={S} ==> next_comm={s} next_pid={d} next_prio={d}",
	    "prev_comm={s} prev_pid={d} prev_prio={d} prev_state={S} next_comm={s} next_pid={d} next_prio={d}",
	    "{s:prev_comm}:{d:prev_pid} [{d:prev_prio}] {S:prev_state} ==> {s:next_comm}:{d:next_pid} [{d:next_prio}]" } },
	{ "sched_waking sched_wakeup sched_wakeup_new",
	  { "comm={s} pid={d} prio={d} target_cpu={d}",
	    "comm={s} pid={d} prio={d} success={d} target_cpu={d}",
	    "{s:comm}:{d:pid} [{d:prio}] CPU:{d:target_cpu}",
	    "{s:comm}:{d:pid} [{d:prio}] success={d} CPU:{d:target_cpu}" } },
	{ "binder_set_priority", { "proc={d} thread={d} old={d} => new={d} desired={d}" } },
	{ "binder_command binder_return", { "cmd={i} {w:name}", "cmd={i}" } },
	{ "sched_blocked_reason",
	  { "pid={d} iowait={d} caller={t}", "pid={d} io_wait={d:iowait} caller={t}" } },
	{ "sched_stat_iowait sched_stat_blocked sched_stat_sleep sched_stat_wait",
	  { "comm={s} pid={d} delay={d} [ns]", "comm={s} pid={d} delay={d}" } },
	{ "sched_stat_runtime",
	  { "comm={s} pid={d} runtime={d} [ns]",
	    "comm={s} pid={d} runtime={d} [ns] vruntime={d} [ns]" } },
	{ "sched_migrate_task", { "comm={s} pid={d} prio={d} orig_cpu={d} dest_cpu={d}" } },
	{ "sched_process_exit sched_process_free sched_process_wait",
	  { "comm={s} pid={d} prio={d}", "comm={s} pid={d} prio={d} group_dead={w}" } },
	{ "sched_process_fork",
	  { "comm={s} pid={d} child_comm={s} child_pid={d}",
	    "parent_comm={s:comm} parent_pid={d:pid} child_comm={s} child_pid={d}" } },
	{ "sched_process_exec", { "filename={t} pid={d} old_pid={d}" } },
	{ "task_newtask", { "pid={d} comm={s} clone_flags={X} oom_score_adj={d}" } },
	{ "task_rename",
	  { "pid={d} oldcomm={s} newcomm={s} oom_score_adj={d}",
	    "oldcomm={s} newcomm={s} oom_score_adj={d}" } },

	{ "block_rq_insert block_rq_issue block_rq_merge block_io_start block_io_done",
	  { "{w:dev} {w:rwbs} {d:bytes} ({s:cmd}) {d:sector} + {d:nr_sector} [{s:comm}]",
	    "{w:dev} {w:rwbs} {d:bytes} ({s:cmd}) {d:sector} + {d:nr_sector} {w:ioprio} [{s:comm}]",
	    "dev={B} sector={d} nr_sector={d} bytes={d} rwbs={w} comm={s} cmd={w}",
	    "dev={B} sector={d} nr_sector={d} bytes={d} ioprio={w} rwbs={w} comm={s} cmd={w}" } },
	{ "block_rq_complete block_rq_requeue block_rq_error",
	  { "{w:dev} {w:rwbs} ({s:cmd}) {d:sector} + {d:nr_sector} [{d:error}]",
	    "{w:dev} {w:rwbs} ({s:cmd}) {d:sector} + {d:nr_sector} {w:ioprio} [{d:error}]",
	    "dev={B} sector={d} nr_sector={d} error={d} rwbs={w} cmd={w}",
	    "dev={B} sector={d} nr_sector={d} errors={d:error} rwbs={w} cmd={w}",
	    "dev={B} sector={d} nr_sector={d} error={d} ioprio={w} rwbs={w} cmd={w}" } },
	{ "block_bio_queue block_bio_backmerge block_bio_frontmerge block_getrq",
	  { "{w:dev} {w:rwbs} {d:sector} + {d:nr_sector} [{s:comm}]",
	    "dev={B} sector={d} nr_sector={d} rwbs={w} comm={s}" } },
	{ "block_bio_complete",
	  { "{w:dev} {w:rwbs} {d:sector} + {d:nr_sector} [{d:error}]",
	    "dev={B} sector={d} nr_sector={d} error={d} rwbs={w}" } },

	{ "mm_filemap_add_to_page_cache mm_filemap_delete_from_page_cache",
	  { "dev {w:dev} ino {x:ino} pfn={i} ofs={d} order={d}",
	    "dev {F:dev} ino {x:ino} page={s} pfn={i} ofs={d}",
	    "pfn={i} i_ino={X:ino} index={P:ofs} s_dev={F:dev} order={d}" } },
	{ "mm_filemap_fault mm_filemap_get_pages mm_filemap_map_pages",
	  { "dev={w} ino={x} ofs={d}", "dev={w} ino={x} ofs={d}-{d:last_ofs}",
	    "i_ino={X:ino} s_dev={F:dev} index={P:ofs}" } },
	{ "filemap_set_wb_err file_check_and_advance_wb_err",
	  { "dev={w} ino={i} errseq={w}", "i_ino={i:ino} s_dev={F:dev} errseq={w}" } },

	{ "workqueue_execute_start workqueue_execute_end workqueue_activate_work"
	  " sched_kthread_work_execute_start sched_kthread_work_execute_end",
	  { "work struct {s:work}: function {t:function}", "work struct {w:work} function={t}",
	    "work struct {w:work}" } },
	{ "workqueue_queue_work sched_kthread_work_queue_work",
	  { "work struct={w:work} function={s} workqueue={s} req_cpu={d} cpu={d}",
	    "work struct={w:work} function={s} worker={w}" } },

	{ "sys_enter", { "NR {d:id} ({t:args})", "id={d} args={t}" } },
	{ "sys_exit", { "NR {d:id} = {d:ret}", "id={d} ret={d}" } },
	{ 0 },
};
