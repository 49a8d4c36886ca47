package dev.goose.processor;

import com.google.auto.service.AutoService;
import dev.goose.annotations.Columns;
import dev.goose.annotations.Pipeline;
import dev.goose.processor.model.AnnotatedElements;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.RowType;
import dev.goose.processor.model.Site;
import dev.goose.processor.validation.Analyser;
import dev.goose.processor.validation.Analysis;
import dev.goose.processor.validation.Fault;
import dev.goose.processor.validation.PlacementValidator;
import dev.goose.processor.validation.Problem;
import dev.goose.processor.validation.RowValidator;
import dev.goose.processor.writing.ColumnsWriter;
import dev.goose.processor.writing.PipelineWriter;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;

/**
 * Checks each {@link Pipeline}, and generates its graph class, its dump and any {@link Columns}. A
 * pipeline with faults waits for the last round, since any of them may be mended by a type that
 * another processor generates.
 */
@AutoService(Processor.class)
public final class PipelineProcessor extends AbstractProcessor {
  // Names, because an element is good for only one round.
  private final Set<String> inSource = new HashSet<>();
  private final Set<String> pending = new LinkedHashSet<>();
  private final Set<String> withColumns = new HashSet<>();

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
    AnnotatedElements annotated = new AnnotatedElements(annotations, round);
    PlacementValidator.check(annotated).forEach(this::report);
    for (TypeElement pipeline : ElementFilter.typesIn(annotated.with(Pipeline.class))) {
      pending.add(pipeline.getQualifiedName().toString());
    }
    inSource.addAll(pending);
    for (TypeElement holder : ElementFilter.typesIn(annotated.with(Columns.class))) {
      writeAskedColumns(holder);
    }

    Elements elements = processingEnv.getElementUtils();
    Analyser analyser = new Analyser(elements, processingEnv.getTypeUtils(), inSource);
    for (String name : List.copyOf(pending)) {
      Analysis analysis = analyser.analyse(elements.getTypeElement(name));
      if (round.processingOver()) {
        reportAll(analysis, round);
        continue;
      }
      // Even if it has faults, or each use of a column would be reported along with them.
      if (analysis.resolution().hasTables()) {
        writeColumns(analysis.resolution().declaration().type());
      }
      if (analysis.valid()) {
        pending.remove(name);
        write(analysis.resolution());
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

  private void write(ResolvedPipeline resolution) {
    TypeElement pipeline = resolution.declaration().type();
    ModuleElement module = processingEnv.getElementUtils().getModuleOf(pipeline);
    String moduleName = module == null ? "" : module.getQualifiedName().toString();
    if (!sees(pipeline, "dev.goose.flow.Body.Methods")) {
      report(Problem.at(Site.of(pipeline), Fault.MISSING_RUNTIME, pipeline.getSimpleName()));
      return;
    }
    try {
      PipelineWriter.write(resolution, moduleName, processingEnv.getFiler());
    } catch (IOException e) {
      cannotWrite(pipeline, e);
    }
  }

  private void writeAskedColumns(TypeElement holder) {
    Site site = Site.of(holder);
    List<Problem> problems =
        holder.getKind() == ElementKind.RECORD
            ? RowValidator.check(new RowType(holder), site)
            : List.of();
    if (!problems.isEmpty()) {
      problems.forEach(this::report);
    } else if (rowsIn(holder).isEmpty()) {
      report(Problem.at(site, Fault.NO_ROWS, holder.getSimpleName()));
    } else if (!sees(holder, ColumnsWriter.COLUMN)) {
      report(Problem.at(site, Fault.MISSING_TABLES, holder.getSimpleName()));
    } else {
      writeColumns(holder);
    }
  }

  private void writeColumns(TypeElement holder) {
    List<RowType> rows = rowsIn(holder);
    if (!rows.isEmpty()
        && sees(holder, ColumnsWriter.COLUMN)
        && withColumns.add(holder.getQualifiedName().toString())) {
      try {
        ColumnsWriter.write(holder, rows, processingEnv.getFiler());
      } catch (IOException e) {
        cannotWrite(holder, e);
      }
    }
  }

  /** Returns those of a type and its members that are records and could be rows. */
  private static List<RowType> rowsIn(TypeElement holder) {
    return Stream.concat(
            Stream.of(holder), ElementFilter.typesIn(holder.getEnclosedElements()).stream())
        .filter(type -> type.getKind() == ElementKind.RECORD)
        .map(RowType::new)
        .filter(row -> RowValidator.check(row, Site.of(holder)).isEmpty())
        .toList();
  }

  private void cannotWrite(TypeElement origin, IOException e) {
    report(
        Problem.at(
            Site.of(origin),
            Fault.CANNOT_WRITE,
            origin.getSimpleName(),
            String.valueOf(e.getMessage())));
  }

  private boolean sees(TypeElement from, String name) {
    Elements elements = processingEnv.getElementUtils();
    ModuleElement module = elements.getModuleOf(from);
    return (module == null || module.isUnnamed())
        ? elements.getTypeElement(name) != null
        : elements.getTypeElement(module, name) != null;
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
