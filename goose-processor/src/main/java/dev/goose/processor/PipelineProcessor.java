package dev.goose.processor;

import com.google.auto.service.AutoService;
import dev.goose.annotations.Pipeline;
import dev.goose.processor.model.Site;
import dev.goose.processor.model.Wiring;
import dev.goose.processor.validation.Analyser;
import dev.goose.processor.validation.Analysis;
import dev.goose.processor.validation.Fault;
import dev.goose.processor.validation.PlacementValidator;
import dev.goose.processor.validation.Problem;
import dev.goose.processor.writing.PipelineWriter;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Checks each {@link Pipeline}, and generates its graph class and its dump. A pipeline with faults
 * waits for the last round, since any of them may be mended by a type that another processor
 * generates.
 */
@AutoService(Processor.class)
public final class PipelineProcessor extends AbstractProcessor {
  // Names, because an element is good for only one round.
  private final Set<String> inSource = new HashSet<>();
  private final Set<String> pending = new LinkedHashSet<>();

  /** Called by the compiler. */
  public PipelineProcessor() {}

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of("dev.goose.annotations.*");
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    PlacementValidator.check(annotations, round).forEach(this::report);
    for (TypeElement pipeline :
        ElementFilter.typesIn(round.getElementsAnnotatedWith(Pipeline.class))) {
      pending.add(pipeline.getQualifiedName().toString());
    }
    inSource.addAll(pending);

    Elements elements = processingEnv.getElementUtils();
    Analyser analyser = new Analyser(elements, processingEnv.getTypeUtils(), inSource);
    for (String name : List.copyOf(pending)) {
      Analysis analysis = analyser.analyse(elements.getTypeElement(name));
      if (round.processingOver()) {
        reportAll(analysis, round);
      } else if (analysis.sound()) {
        pending.remove(name);
        write(analysis.wiring());
      }
    }
    return false;
  }

  private void reportAll(Analysis analysis, RoundEnvironment round) {
    for (Problem problem : analysis.problems()) {
      // An earlier error ends the rounds, perhaps before the missing type's turn.
      if (problem.fault() != Fault.UNRESOLVED || !round.errorRaised()) {
        report(problem);
      }
    }
  }

  private void write(Wiring wiring) {
    TypeElement pipeline = wiring.declaration().type();
    ModuleElement module = processingEnv.getElementUtils().getModuleOf(pipeline);
    String moduleName = module == null ? "" : module.getQualifiedName().toString();
    if (!seesRuntime(module)) {
      report(Problem.at(Site.of(pipeline), Fault.MISSING_RUNTIME, pipeline.getSimpleName()));
      return;
    }
    try {
      PipelineWriter.write(wiring, moduleName, processingEnv.getFiler());
    } catch (IOException e) {
      String reason = String.valueOf(e.getMessage());
      report(Problem.at(Site.of(pipeline), Fault.CANNOT_WRITE, pipeline.getSimpleName(), reason));
    }
  }

  private boolean seesRuntime(@Nullable ModuleElement module) {
    Elements elements = processingEnv.getElementUtils();
    String blueprint = "dev.goose.flow.Blueprint";
    return (module == null || module.isUnnamed())
        ? elements.getTypeElement(blueprint) != null
        : elements.getTypeElement(module, blueprint) != null;
  }

  private void report(Problem problem) {
    Site site = problem.site();
    processingEnv
        .getMessager()
        .printMessage(
            Diagnostic.Kind.ERROR,
            problem.message(),
            site.element(),
            site.annotation(),
            site.value());
  }
}
