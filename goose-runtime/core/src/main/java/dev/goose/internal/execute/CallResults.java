package dev.goose.internal.execute;

import dev.goose.flow.Body;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Operation;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes handles of a runner's results, and writes them to their jobs. */
final class CallResults {
  private final PassContext context;
  private final RunnerState state;

  CallResults(PassContext context, RunnerState state) {
    this.context = context;
    this.state = state;
  }

  /** Ends a step with its result, which took so long if a task's own code made it, or else -1. */
  void write(JobCursor job, Attempt in, @Nullable Object result, List<Body> parts, long nanos)
      throws Throwable {
    if (parts.isEmpty()) {
      Object handle = in.handle(result, 0, context);
      if (context.program.caches()) {
        observe(job, new Object[] {handle});
      }
      handle = state.memory.manage(job, in, 0, handle, nanos);
      in.inputs.unpin(result);
      job.complete(handle);
      return;
    }
    Object[] handles = in.handles(result, parts, context);
    if (nanos >= 0 && in.step.operation() instanceof Operation.Call call) {
      state.metricsOf(call).split(handles);
    }
    observe(job, handles);
    Arrays.setAll(handles, write -> state.memory.manage(job, in, write, handles[write], nanos));
    in.inputs.unpin(result);
    job.complete(handles);
  }

  /** Reports on the values that a call is about to write, if keys rest on them. */
  private void observe(JobCursor job, Object[] handles) {
    if (job.cacheAction() instanceof CacheAction.OnValue action && action.observes()) {
      List<@Nullable Object> values = new ArrayList<>(handles.length);
      for (Object handle : handles) {
        values.add(Handle.valueOf(handle));
      }
      job.report(context.run.workerCache(action.place()).observe(values));
    }
  }
}
