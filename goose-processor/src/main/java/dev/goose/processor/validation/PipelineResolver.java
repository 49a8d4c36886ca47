package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import dev.goose.processor.model.RowType;
import dev.goose.processor.model.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Runs every check on one pipeline, and resolves its steps in the order in which values flow. */
final class PipelineResolver {
  private final DeclaredPipeline pipeline;
  private final Analyser analyser;
  private final TypeRules rules;
  private final Problems problems = new Problems();
  private final NameableTypeValidator nameable;
  private final Set<String> names = new HashSet<>();
  private final Map<String, ResolvedValue> shapes = new HashMap<>();
  private final Map<String, String> remedies = new HashMap<>();
  private final Set<String> ambiguous;
  private final SizeValidator size;

  PipelineResolver(DeclaredPipeline pipeline, Analyser analyser, TypeRules rules) {
    this.pipeline = pipeline;
    this.analyser = analyser;
    this.rules = rules;
    nameable = new NameableTypeValidator(pipeline.type(), problems);
    new SignatureValidator(pipeline, rules, nameable, problems).check();
    ambiguous = NameClashValidator.check(pipeline, problems);
    size = new SizeValidator(pipeline, problems);
  }

  Analysis resolve() {
    for (DeclaredValue value : pipeline.values()) {
      names.add(value.name());
    }
    for (DeclaredValue input : pipeline.inputs()) {
      shape(input, List.of());
    }
    List<ResolvedStep> steps = new ArrayList<>();
    List<DeclaredStep> ordered =
        DependencyCycleValidator.order(pipeline.steps(), ambiguous, problems);
    // With a fault there may be a cycle, and nothing is generated.
    for (DeclaredStep step :
        problems.valid() ? ConditionOrder.of(pipeline.steps(), ordered) : ordered) {
      steps.add(wire(step));
    }
    // A state may come from downstream, so it is resolved once every value has its axes.
    steps.replaceAll(new PreviousResolver(pipeline, names, shapes, rules, problems)::resolve);
    CarriedCycleValidator.check(steps, problems);
    size.check();
    Map<RowType, Site> rows = RowValidator.rowsOf(pipeline);
    rows.forEach((row, site) -> problems.addAll(RowValidator.check(row, site)));
    return new Analysis(
        new ResolvedPipeline(pipeline, steps, shapes, !rows.isEmpty()),
        problems.found(),
        problems.valid(),
        size.depth(),
        size.steps());
  }

  private ResolvedStep wire(DeclaredStep step) {
    StepResolver resolver = new StepResolver(step, rules, nameable, problems);
    for (Dependency dependency : step.dependencies()) {
      ResolvedValue source = shapes.get(dependency.source());
      if (source != null) {
        resolver.resolve(dependency, source);
      } else {
        resolver.skip(dependency);
        known(step, dependency);
      }
    }
    Optional<List<Axis>> axes = resolver.finish();
    if (axes.isPresent()) {
      for (DeclaredValue value : step.values()) {
        shape(value, axes.get());
      }
    }
    ResolvedPipeline sub = step.kind() == DeclaredStep.Kind.USE ? subPipeline(step) : null;
    return new ResolvedStep(step, resolver.reads(), axes.orElse(List.of()), sub);
  }

  private void known(DeclaredStep step, Dependency dependency) {
    String name = dependency.source();
    if (!names.contains(name)) {
      // Suggesting a step's own name would only trade this error for a cycle.
      names.remove(step.name());
      String advice =
          dependency.mode() == Dependency.Mode.EACH && name.equals(dependency.name())
              ? "Name the collection to fan out over, as in @Each(\"symbols\")."
              : "Declare it, as a @Task or in the record Inputs.";
      String hint = unannotated().getOrDefault(name, problems.suggest(name, names, advice));
      names.add(step.name());
      problems.add(dependency.site(), Fault.UNKNOWN_NAME, name, pipeline.simpleName(), hint);
    }
  }

  /** Returns the remedy for each name that lacks only an annotation to be known. */
  private Map<String, String> unannotated() {
    if (remedies.isEmpty()) {
      for (Element method : ElementFilter.methodsIn(pipeline.type().getEnclosedElements())) {
        remedies.put(method.getSimpleName().toString(), "Annotate that method with @Task.");
      }
      for (DeclaredStep step : pipeline.steps()) {
        for (Element component : JavaTypes.components(step.result().type())) {
          remedies.put(
              component.getSimpleName().toString(),
              "To take it from the record that '" + step.name() + "' returns, add @Outputs there.");
        }
      }
    }
    return remedies;
  }

  private void shape(DeclaredValue value, List<Axis> axes) {
    if (!ambiguous.contains(value.name())) {
      shapes.put(value.name(), new ResolvedValue(value, axes, rules.gathered(axes, value.type())));
    }
  }

  private @Nullable ResolvedPipeline subPipeline(DeclaredStep step) {
    Analysis sub = analyser.used(step, problems).orElse(null);
    if (sub == null) {
      return null;
    }
    size.include(sub);
    if (sub.valid()) {
      nameable.check(
          step.name(), sub.resolution().declaration().type().asType(), step.result().site());
    }
    new BindingValidator(step, sub.resolution(), rules, problems).check();
    step.loop()
        .ifPresent(loop -> new LoopValidator(step, sub.resolution(), rules, problems).check(loop));
    return sub.resolution();
  }
}
