-- For DuckDB: tc-dft-parse $TRACE | tc-groupby --keys cat,name
-- It reads complete events with whole microseconds only.
SELECT cat, name, count(*) AS count,
       sum(length) AS dur_sum, min(length) AS dur_min, max(length) AS dur_max,
       avg(length) AS dur_mean, stddev_samp(length) AS dur_std
FROM (SELECT cat, name, coalesce(dur, 0) AS length
      FROM read_json(getenv('TRACE'), format = 'newline_delimited', ignore_errors = true,
                     columns = {cat: 'TEXT', name: 'TEXT', ph: 'TEXT', dur: 'INT8'})
      WHERE ph = 'X')
GROUP BY cat, name
ORDER BY cat, name;
