package dev.goose.random;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.TaskBuilder;
import dev.goose.flow.UseBuilder;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import dev.goose.random.RandomPipeline.Param;
import dev.goose.random.RandomPipeline.Use;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Declares random pipelines to the builder. */
final class Blueprints {
  /** Gives a task its code, and may set options that go with it. */
  interface Bodies {
    Body of(RandomPipeline owner, Def def, TaskBuilder<Object> task);
  }

  private final Bodies bodies;
  private final Map<String, Blueprint<Object>> built = new HashMap<>();

  Blueprints(Bodies bodies) {
    this.bodies = bodies;
  }

  Blueprint<Object> of(RandomPipeline pipeline) {
    if (!built.containsKey(pipeline.name())) {
      Blueprint.Builder<Object> builder = Blueprint.builder(pipeline.name());
      RandomPipeline.INPUTS.forEach(builder::input);
      pipeline.outputs().stream()
          .filter(def -> def.kind() != Kind.PART)
          .forEach(def -> declare(builder.task(def.name()).cross(), pipeline, def));
      built.put(pipeline.name(), builder.build());
    }
    return built.get(pipeline.name());
  }

  private void declare(TaskBuilder<Object> task, RandomPipeline owner, Def def) {
    def.params().forEach(param -> take(task, owner, param));
    task.retries(def.behaviour().flaky() ? 1 : 0).maxConcurrent(def.behaviour().limit());
    if (def.behaviour().waits()) {
      task.cpus(0);
    }
    switch (def.kind()) {
      case USE -> use(task, def.use());
      case REDUCE -> task.returns(in -> in.get(0) + "+" + in.get(1));
      case EFFECT -> task.performs(bodies.of(owner, def, task));
      case FILE -> task.writesFiles().returns(bodies.of(owner, def, task));
      case PAIR ->
          task.part(def.name() + "_0", in -> in.<List<?>>get(0).get(0))
              .part(def.name() + "_1", in -> in.<List<?>>get(0).get(1))
              .timeout(Duration.ofMinutes(1))
              .returns(bodies.of(owner, def, task));
      default -> task.returns(bodies.of(owner, def, task));
    }
  }

  private void use(TaskBuilder<Object> task, Use use) {
    UseBuilder<Object> builder =
        task.uses(of(use.pipeline()), RandomPipeline.INPUTS.toArray(String[]::new));
    if (use.loops()) {
      builder.loops(RandomPipeline.FED, use.until().name(), use.limit());
    }
    builder.output(use.output().name());
  }

  private static void take(TaskBuilder<Object> task, RandomPipeline owner, Param param) {
    String source = param.source().name();
    switch (param.mode()) {
      case WHOLE -> task.reads(source);
      case OUTCOMES -> task.outcomes(source);
      case PAIRED, ELEMENT -> task.each(source);
      case PAIRED_OUTCOME -> task.eachOutcome(source);
      case PREVIOUS -> task.previous(param.carried(), source);
      case MAP_VALUE -> task.eachValue(source);
      case REDUCED -> task.reduces(source);
      case AFTER -> task.after(source);
      case WHEN -> task.when(source);
      case UNLESS -> task.unless(source);
    }
    boolean implied = !param.carried().isEmpty() && owner.def(param.carried()).axes().size() == 1;
    if (!param.along().isEmpty() && !implied) {
      task.along(param.along().toArray(String[]::new));
    }
    if (param.optional()) {
      task.optional();
    }
  }
}
