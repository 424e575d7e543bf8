-- For DuckDB: the summaries of tc-analyse $TRACE, without its call tree, critical path, findings or page.
-- It has the limits of stack.sql. A file is known by its hash, and a call counts in the step where it starts.

-- Without this the planner may join by nested loops, which takes hours.
SET asof_loop_join_threshold = 0;

-- A call's depth is the number of calls begun before it, less those ended.
CREATE TEMP TABLE placed AS
WITH calls AS MATERIALIZED (
    SELECT pid, tid, cat, name, ts, coalesce(dur, 0) AS dur, args.fhash AS file,
           CASE WHEN name IN ('read', 'pread', 'read64', 'pread64') THEN 'read'
                WHEN name IN ('write', 'pwrite', 'write64', 'pwrite64') THEN 'write'
                WHEN cat = 'POSIX' THEN 'metadata' END AS op,
           if(op <> 'metadata', args.ret, NULL) AS size
    FROM read_json(getenv('TRACE'), format = 'newline_delimited', ignore_errors = true,
                   columns = {pid: 'INT8', tid: 'INT8', cat: 'TEXT', name: 'TEXT', ph: 'TEXT', ts: 'INT8',
                              dur: 'INT8', args: 'STRUCT(fhash TEXT, ret INT8)'})
    WHERE ph = 'X'
)
SELECT * EXCLUDE (change), CAST(sum(change) OVER so_far - change AS INT) AS depth
FROM (SELECT *, sign(dur) AS change FROM calls
      UNION ALL BY NAME
      SELECT pid, tid, dur, ts + dur AS ts, -1 AS change FROM calls WHERE dur > 0)
WINDOW so_far AS (PARTITION BY pid, tid ORDER BY ts, change >= 0, dur DESC ROWS UNBOUNDED PRECEDING)
QUALIFY change >= 0;

-- Its parent is the latest call to begin one level up, and loses its time.
CREATE TEMP TABLE spans AS
SELECT pid, cat, name, ts, dur, file, op, size, dur - coalesce(lost, 0) AS self_time
FROM placed
LEFT JOIN (SELECT parent.number, sum(child.dur) AS lost
           FROM (FROM placed WHERE depth > 0) AS child
           ASOF JOIN (SELECT pid, tid, depth, ts, rowid AS number FROM placed WHERE dur > 0) AS parent
             ON parent.pid = child.pid AND parent.tid = child.tid AND parent.depth = child.depth - 1
            AND parent.ts <= child.ts
           GROUP BY parent.number) ON number = placed.rowid;

-- Layers, functions, files, processes and operations.
SELECT cat, count(*) AS count, sum(dur) AS dur_sum, sum(self_time) AS self_time_sum, sum(size) AS size_sum
FROM spans GROUP BY cat ORDER BY cat;

SELECT cat, name, count(*) AS count, sum(dur) AS dur_sum, sum(self_time) AS self_time_sum, max(dur) AS dur_max,
       approx_quantile(dur, [0.5, 0.99]) AS dur_p50_p99, approx_quantile(self_time, [0.5, 0.99]) AS self_time_p50_p99
FROM spans GROUP BY cat, name;

SELECT cat, file, count(*) AS count, sum(dur) AS dur_sum, sum(size) AS size_sum
FROM spans WHERE file NOTNULL GROUP BY cat, file;

SELECT pid, cat, count(*) AS count, sum(dur) AS dur_sum, sum(self_time) AS self_time_sum, sum(size) AS size_sum
FROM spans GROUP BY pid, cat;

SELECT cat, op, count(*) AS count, sum(dur) AS dur_sum, sum(size) AS size_sum
FROM spans WHERE op NOTNULL GROUP BY cat, op;

-- Transfers in steps of 100 ms, and everything in steps of 2 s.
SELECT cat, op, ts // 100_000 AS step, count(*) AS count, sum(dur) AS dur_sum, sum(size) AS size_sum
FROM spans WHERE size NOTNULL GROUP BY cat, op, step;

SELECT cat, op, ts // 2_000_000 AS step, count(*) AS count, sum(self_time) AS self_time_sum, sum(size) AS size_sum
FROM spans GROUP BY cat, op, step;
