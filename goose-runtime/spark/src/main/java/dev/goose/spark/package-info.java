/**
 * Runs GOOSE's jobs on a Spark application's executors. It uses only GOOSE's public API.
 *
 * <p>Each executor hosts a worker, which holds its values. Each fused job has Spark tasks that hold
 * slots of that executor while the worker runs it. The tasks carry only the job's number. The
 * worker claims the job itself from the driver, which gives it out once, so Spark may retry a task,
 * copy it or put it on another executor, and no call is repeated.
 */
@NullMarked
package dev.goose.spark;

import org.jspecify.annotations.NullMarked;
