-- How long each Android app launch kept the app's main thread blocked on I/O.
--
--     tc-ftrace-parse trace.html | tc-sqlite trace.db
--     sqlite3 -header -column trace.db < launch-iowait.sql
--
-- A launch runs from the marker "S|pid|launching: PACKAGE|cookie" to its F. It has a row if it
-- started a process, and that process's main thread was blocked wholly inside it. An interval runs
-- from a switch-out to the next switch-in, so it includes the wait for a CPU after the I/O.
-- Nothing is paired across lost events, or from one trace to the next. If there is no row, a note
-- on stderr says why. tc-waits accounts for all of a launch's time, whatever its type.
--
-- The database is only read. Events are ordered by id, and each step is a scan or an index search.

SAVEPOINT launch_iowait;

CREATE TEMP TABLE breaks(id INTEGER PRIMARY KEY);
INSERT INTO breaks
SELECT id FROM raw_ftrace_entries WHERE function = 'lost'
UNION
SELECT first_id FROM ftrace_sources;

CREATE TEMP TABLE markers(id INTEGER PRIMARY KEY, timestamp REAL, phase TEXT, pid INTEGER, name TEXT);
WITH
	split AS (
		SELECT id, timestamp, substr(function_args, 1, 1) AS phase,
		       CAST(substr(function_args, 3) AS INTEGER) AS pid,
		       substr(function_args, 3 + instr(substr(function_args, 3), '|')) AS name
		FROM raw_ftrace_entries WHERE function = 'tracing_mark_write' AND function_args GLOB '[BSF]|*')
INSERT INTO markers
SELECT * FROM split
WHERE phase IN ('S', 'F') AND name GLOB 'launching: *|*'
   OR phase = 'B' AND (name GLOB 'Start proc: *' OR name = 'ActivityThreadMain');
CREATE INDEX temp.markers_by_pid ON markers(pid, name, id);

-- The name includes the cookie. An S that is repeated before its F was abandoned.
CREATE TEMP TABLE launches AS
SELECT substr(rtrim(name, '-0123456789'), 12, length(rtrim(name, '-0123456789')) - 12) AS package,
       id AS start_id, end_id, timestamp AS start_time, end_time
FROM (SELECT *, lead(phase) OVER same AS next_phase, lead(id) OVER same AS end_id,
             lead(timestamp) OVER same AS end_time
      FROM markers WHERE phase IN ('S', 'F')
      WINDOW same AS (PARTITION BY pid, name ORDER BY id))
WHERE phase = 'S' AND next_phase = 'F';
CREATE INDEX temp.launches_by_package ON launches(package, end_id);

-- A thread's name is the end of its package's, 15 characters at most.
CREATE TEMP TABLE starts AS
WITH RECURSIVE suffixes(id, package, comm) AS (
	SELECT id, substr(name, 13), substr(substr(name, 13), -15) FROM markers WHERE name GLOB 'Start proc: *'
	UNION ALL
	SELECT id, package, substr(comm, 2) FROM suffixes WHERE length(comm) > 1)
SELECT * FROM suffixes WHERE comm != 'main';
CREATE INDEX temp.starts_by_comm ON starts(comm, id);

CREATE TEMP TABLE main_tids(tid INTEGER PRIMARY KEY);
INSERT INTO main_tids SELECT DISTINCT pid FROM markers WHERE name = 'ActivityThreadMain';

CREATE TEMP TABLE switches_in AS
SELECT next_pid AS tid, id, next_comm AS comm FROM sched_switches WHERE next_pid IN main_tids;
CREATE INDEX temp.switches_in_by_tid ON switches_in(tid, id);

CREATE TEMP TABLE switches_out AS
SELECT prev_pid AS tid, id FROM sched_switches WHERE prev_pid IN main_tids;
CREATE INDEX temp.switches_out_by_tid ON switches_out(tid, id);

-- A main thread runs under its package's name after "Start proc", and writes ActivityThreadMain
-- after that too. It belongs to the first launch of the package that ends after the latter.
CREATE TEMP TABLE launched AS
WITH
	candidates AS (
		SELECT DISTINCT tid, starts.id AS proc_id, package
		FROM switches_in CROSS JOIN starts ON starts.rowid = (
			SELECT rowid FROM starts WHERE comm = switches_in.comm AND id < switches_in.id
			ORDER BY id DESC LIMIT 1))
SELECT DISTINCT tid, launches.*
FROM candidates CROSS JOIN launches ON launches.rowid = (
	SELECT rowid FROM launches
	WHERE package = candidates.package AND end_id > (
		SELECT min(id) FROM markers WHERE pid = tid AND name = 'ActivityThreadMain' AND id > proc_id)
	ORDER BY end_id LIMIT 1)
WHERE NOT EXISTS (SELECT 1 FROM breaks WHERE id > min(proc_id, start_id) AND id <= end_id);

-- Android kernels flag a wait with sched_blocked_reason, and mainline ones with sched_stat_iowait.
-- The latter's "comm=NAME pid=N delay=N [ns]" is read from its end, as NAME can be anything.
CREATE TEMP TABLE blocked AS
WITH
	stats AS (
		SELECT id, rtrim(rtrim(rtrim(function_args, ' [ns]'), '0123456789'), ' delay=') AS head
		FROM raw_ftrace_entries WHERE function = 'sched_stat_iowait'),
	flags(id, tid) AS (
		SELECT id, pid FROM sched_blocked_reasons WHERE iowait = 1
		UNION ALL
		SELECT id, CAST(substr(head, length(rtrim(head, '0123456789')) + 1) AS INTEGER) FROM stats),
	wakes AS (
		SELECT tid, max(id) AS flag_id,
		       (SELECT min(id) FROM switches_in WHERE tid = flags.tid AND id > flags.id) AS in_id
		FROM flags WHERE tid IN main_tids GROUP BY tid, in_id)
SELECT tid, off.id AS out_id, in_id, back.timestamp - off.timestamp AS seconds
FROM wakes
CROSS JOIN raw_ftrace_entries AS back ON back.id = in_id
CROSS JOIN raw_ftrace_entries AS off ON off.id = (
	SELECT max(id) FROM switches_out WHERE tid = wakes.tid AND id < in_id)
WHERE NOT EXISTS (SELECT 1 FROM breaks WHERE id > flag_id AND id <= in_id);
CREATE INDEX temp.blocked_by_tid ON blocked(tid, out_id);

CREATE TEMP TABLE result AS
SELECT package, launched.tid AS tid, count(*) AS waits,
       round(sum(seconds) * 1000, 3) AS blocked_ms,
       round((end_time - start_time) * 1000, 3) AS launch_ms,
       round(start_time * 1000, 3) AS start_ms, round(end_time * 1000, 3) AS end_ms
FROM launched CROSS JOIN blocked
	ON blocked.tid = launched.tid AND out_id BETWEEN start_id AND end_id AND in_id < end_id
GROUP BY start_id, launched.tid
ORDER BY start_id, launched.tid;

SELECT * FROM result ORDER BY rowid;

.once stderr
SELECT CASE
	WHEN NOT EXISTS (SELECT 1 FROM launches) THEN 'the trace has no whole "launching:" marker'
	WHEN NOT EXISTS (SELECT 1 FROM launched) THEN 'no launch is seen to start a process, and only those count'
	ELSE 'no main thread was blocked on I/O in its launch, or the trace does not mark such waits'
	END || '; tc-waits accounts for any launch' AS "launch-iowait.sql found nothing"
WHERE NOT EXISTS (SELECT 1 FROM result);

ROLLBACK TO launch_iowait;
RELEASE launch_iowait;
