-- Times are milliseconds since 1970. The checks keep a bad row from another program out of the
-- roll-up: they also refuse NaN and infinity, and in SQLite text.

CREATE TABLE goose_store (
  schema_version INTEGER NOT NULL,
  retention_days INTEGER NOT NULL CHECK (retention_days BETWEEN 1 AND 36500)
);
INSERT INTO goose_store VALUES (1, 30);

CREATE TABLE goose_executions (
  position     ${serial} PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE CHECK (length(id) BETWEEN 1 AND 500),
  task         TEXT NOT NULL CHECK (length(task) BETWEEN 1 AND 500),
  run          TEXT CHECK (length(run) BETWEEN 1 AND 500),
  ran_at       BIGINT NOT NULL DEFAULT (${now}) CHECK (ran_at BETWEEN -1e15 AND 1e15),
  calls        BIGINT NOT NULL DEFAULT 1 CHECK (calls BETWEEN 1 AND 1e12),
  failed       BOOLEAN NOT NULL DEFAULT FALSE CHECK (failed IN (FALSE, TRUE)),
  input_bytes  DOUBLE PRECISION CHECK (input_bytes BETWEEN 0 AND 1e30),
  key_hash     BIGINT,
  parameters   TEXT NOT NULL DEFAULT '',
  seconds      DOUBLE PRECISION CHECK (seconds BETWEEN 0 AND 1e30),
  output_bytes DOUBLE PRECISION CHECK (output_bytes BETWEEN 0 AND 1e30),
  gpu_seconds  DOUBLE PRECISION CHECK (gpu_seconds BETWEEN 0 AND 1e30),
  recorded_at  BIGINT NOT NULL DEFAULT (${now}),
  rolled_up    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX goose_executions_waiting ON goose_executions (task, position) WHERE rolled_up = 0;
CREATE INDEX goose_executions_by_age ON goose_executions (recorded_at);

-- A sample is the cores that were busy at one moment. Measurements have no foreign key, since a
-- monitor writes them while the task runs, before there is an execution to refer to.
CREATE TABLE goose_cpu_measurements (
  execution_id TEXT NOT NULL,
  measure      TEXT NOT NULL DEFAULT 'sample'
               CHECK (measure IN ('sample', 'cpu_seconds', 'peak_cores')),
  amount       DOUBLE PRECISION NOT NULL CHECK (amount BETWEEN 0 AND 1e30),
  recorded_at  BIGINT NOT NULL DEFAULT (${now})
);
CREATE INDEX goose_cpu_by_execution ON goose_cpu_measurements (execution_id);
CREATE INDEX goose_cpu_by_age ON goose_cpu_measurements (recorded_at);

-- A sample is the bytes that were resident at one moment.
CREATE TABLE goose_memory_measurements (
  execution_id TEXT NOT NULL,
  measure      TEXT NOT NULL DEFAULT 'sample'
               CHECK (measure IN ('sample', 'allocated_bytes', 'peak_memory_bytes', 'mean_memory_bytes')),
  amount       DOUBLE PRECISION NOT NULL CHECK (amount BETWEEN 0 AND 1e30),
  recorded_at  BIGINT NOT NULL DEFAULT (${now})
);
CREATE INDEX goose_memory_by_execution ON goose_memory_measurements (execution_id);
CREATE INDEX goose_memory_by_age ON goose_memory_measurements (recorded_at);

-- Outlives the raw rows, so that a file imported again years later still counts once.
CREATE TABLE goose_imported (
  id TEXT NOT NULL PRIMARY KEY
);

-- The aggregate, which alone serves look-ups. Only the roll-up writes it.
CREATE TABLE goose_tasks (
  task                   TEXT NOT NULL PRIMARY KEY,
  calls                  BIGINT NOT NULL,
  failures               BIGINT NOT NULL,
  mean_seconds           DOUBLE PRECISION,
  p50_seconds            DOUBLE PRECISION,
  p90_seconds            DOUBLE PRECISION,
  p95_seconds            DOUBLE PRECISION,
  p99_seconds            DOUBLE PRECISION,
  mean_cpu_seconds       DOUBLE PRECISION,
  mean_cores             DOUBLE PRECISION,
  peak_cores             DOUBLE PRECISION,
  mean_memory_bytes      DOUBLE PRECISION,
  mean_peak_memory_bytes DOUBLE PRECISION,
  peak_memory_bytes      DOUBLE PRECISION,
  mean_allocated_bytes   DOUBLE PRECISION,
  mean_input_bytes       DOUBLE PRECISION,
  mean_output_bytes      DOUBLE PRECISION,
  mean_gpu_seconds       DOUBLE PRECISION,
  totals                 ${bytes} NOT NULL,
  sample                 ${bytes} NOT NULL
);
