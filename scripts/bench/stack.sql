-- For DuckDB: tc-dft-parse $TRACE | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth
-- It reads complete events with whole microseconds only, and is right only if they nest strictly:
-- none may cross another or have the same interval, and a pid and tid must be one thread.

-- Without this the planner may join by nested loops, which takes hours.
SET asof_loop_join_threshold = 0;

WITH calls AS MATERIALIZED (
    SELECT pid, tid, cat, ts, coalesce(dur, 0) AS dur
    FROM read_json(getenv('TRACE'), format = 'newline_delimited', ignore_errors = true,
                   columns = {pid: 'INT8', tid: 'INT8', cat: 'TEXT', ph: 'TEXT', ts: 'INT8', dur: 'INT8'})
    WHERE ph = 'X'
),
-- A call's depth is the number of calls begun before it, less those ended.
placed AS MATERIALIZED (
    SELECT pid, tid, cat, instant AS ts, dur,
           CAST(sum(change) OVER so_far - change AS INT) AS depth
    FROM (SELECT pid, tid, cat, dur, ts AS instant, sign(dur) AS change FROM calls
          UNION ALL
          SELECT pid, tid, NULL, dur, ts + dur, -1 FROM calls WHERE dur > 0)
    WINDOW so_far AS (PARTITION BY pid, tid ORDER BY instant, change >= 0, dur DESC ROWS UNBOUNDED PRECEDING)
    QUALIFY change >= 0
),
-- Its parent is the latest call to begin one level up, and loses its time.
shares AS (
    SELECT cat, depth, 1 AS calls, dur, dur AS self_time FROM placed
    UNION ALL
    SELECT parent.cat, parent.depth, 0, 0, -child.dur
    FROM (FROM placed WHERE depth > 0) AS child
    ASOF JOIN (FROM placed WHERE dur > 0) AS parent
      ON parent.pid = child.pid AND parent.tid = child.tid AND parent.depth = child.depth - 1
     AND parent.ts <= child.ts
)
SELECT cat, depth, sum(calls) AS count, sum(dur) AS dur_sum, sum(self_time) AS self_time_sum
FROM shares
GROUP BY cat, depth
ORDER BY cat, depth;
