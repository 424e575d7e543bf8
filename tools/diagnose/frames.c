#include "frames.h"

#include "diagnose/lib/phrases.h"

/* The lists are patterns for tc_matches. */
static const char nameless[] = "[[]*] 0x* [?][?]* <unknown>";

static const char starting[] =
	"_start __libc_start* start_thread clone clone3 __clone* __GI___clone*";

static const char passing[] =
	"*qsort* msort* *pthread_once* GOMP_* gomp_* __kmp* "
	"execute_native_thread_routine std::* __gnu_cxx::* boost::* core::* alloc::* <std::* <core::* <alloc::* __rust* "
	"hashbrown::* runtime.* runtime/* syscall.* internal/* sync.* reflect.* regexp.* regexp/* fmt.* strings.* strconv.* "
	"bytes.* bufio.* sort.* os.* io.* net.* net/* encoding/* compress/* crypto/* math.* math/* testing.* "
	"java[./]* javax[./]* jdk[./]* sun[./]* Interpreter call_stub JavaCalls::* v8::* node::* Builtins_* *node:* uv_* "
	"Py* _Py* pymain_* <module>* *<frozen* *site-packages/* *dist-packages/* */lib/python* "
	"*[(]re/* *[(]re.py* *[(]sre_* *[(]json/* *[(]copy.py* *[(]threading.py* *[(]logging/*";

static const char library[] =
	"__GI_* __libc_* __mem* __str* __*printf* __*scanf* __pthread* __lll_* __ieee754* __*_fma __cxa_* __x64_sys_* "
	"__arm64_sys_* _IO_* _int_* _dl_* _Unwind_* *_[[]k] entry_SYSCALL* do_syscall* system_call* asm_* el0* page_fault "
	"ret_from_fork* pthread_* syscall open open64 close stat lseek fopen fclose exp log pow sin cos";

static const struct {
	const char *frames, *advice;
} cures[] = {
	{ "regcomp regfree regexp.*ompile *regex.Pattern.compile *regex/Pattern?compile std::*basic_regex* _compile?(re*",
	  "It compiles a regular expression again and again. Compile the pattern once, outside the loop, and reuse it." },
	{ "malloc calloc realloc free cfree _int_* malloc_consolidate unlink_chunk* operator?new* operator?delete* runtime.mallocgc runtime.growslice",
	  "The time goes to allocating and freeing memory. Reuse objects and buffers, or reserve their room once." },
	{ "runtime.gcBgMarkWorker* runtime.gcAssist* *GCTaskThread* *G1ParTask* *CollectGarbage* gc_collect*",
	  "The time goes to collecting garbage. Allocate less, or allow a larger heap; a heap profile shows who allocates." },
	{ "strlen strcat strncat",
	  "It scans strings for their ends, which in a loop takes quadratic time. Keep the length, or a pointer to the end." },
	{ "strcmp strncmp strcasecmp memcmp",
	  "It compares strings very often, as a linear search does. Look them up in a hash table or a sorted array." },
	{ "memcpy memmove runtime.memmove runtime.concatstring*",
	  "The time goes to copying memory. Pass references, and do not shift or rebuild a whole array or string for each item." },
	{ "pthread_mutex_*lock pthread_spin_lock lll_lock_wait sync.(?Mutex).*",
	  "The time goes to a lock. Take it less often or for less long, or give each thread its own data." },
	{ "cxa_throw",
	  "The time goes to throwing exceptions. Return an ordinary failure as a value." },
	{ "qsort qsort_r std::sort* std::__introsort* sort.S*",
	  "The time goes to sorting. Sort once, outside the loop, or keep the data in order." },
	{ "printf fprintf sprintf snprintf vfprintf sscanf fscanf strtod fmt.?printf",
	  "The time goes to converting between values and text. Do it less often, or with simpler functions." },
	{ "read write pread pwrite pread64 pwrite64 send recv fflush",
	  "The time goes to system calls. Move more data in each, through a buffer; strace -f -ttt -T -y shows their sizes and files." },
	{ "asm_exc_page_fault page_fault",
	  "The time goes to page faults. Reuse memory instead of mapping it anew, or use huge pages." },
};

static const struct engine_state engine_states[] = {
	{ "(idle)", "The program is idle",
	  "It waits for I/O, timers or requests, so faster code will gain little. Profile it under load, or see what it waits for with strace -f -ttt -T." },
	{ "(garbage collector)", "V8 collects garbage",
	  "Allocate less, or allow a larger heap, as with node --max-semi-space-size; node --heap-prof shows who allocates." },
	{ "(program)", "V8 is outside JavaScript",
	  "That is native code or a wait, which this profile does not tell apart. perf record -g shows the first, and strace -f -ttt -T the second." },
};

const struct engine_state *engine_state_of(const char *name)
{
	for (size_t i = 0; i < TC_COUNT(engine_states); i++)
		if (tc_is(name, engine_states[i].frame))
			return &engine_states[i];
	return NULL;
}

const char *plain_frame(const char *name)
{
	static const char *const prefixes[] = { "__GI_", "__", "_", "libc_" };

	if (!tc_matches(name, "__*") || strstr(name, "::"))
		return name;
	if (tc_matches(name, "__str*_* __mem*_*")) /* the rest names the CPU that it is for */
		return tc_keep(tc_between(name + 2, strchr(name + 2, '_')));
	for (size_t i = 0; i < TC_COUNT(prefixes); i++)
		if (tc_starts(tc_str_of(name), tc_str_of(prefixes[i])))
			name += strlen(prefixes[i]);
	return name;
}

const char *advice_on_frame(const char *name)
{
	const char *const plain = plain_frame(name);

	for (size_t i = 0; i < TC_COUNT(cures); i++)
		if (tc_matches(tc_keep(tc_between(plain, strchrnul(plain, '@'))), cures[i].frames))
			return cures[i].advice;
	return NULL;
}

enum frame_owner owner_of_frame(const char *name)
{
	return !name || tc_matches(name, nameless)		  ? NAMELESS_FRAME :
	       tc_matches(name, starting)			  ? STARTING_FRAME :
	       engine_state_of(name)				  ? LIBRARY_FRAME :
	       tc_matches(name, passing)			  ? PASSING_FRAME :
	       tc_matches(name, library) || advice_on_frame(name) ? LIBRARY_FRAME :
								    OWN_FRAME;
}

bool is_off_cpu_frame(const char *name)
{
	return tc_matches(name, "schedule schedule_[[]k] __schedule* finish_task_switch*");
}
