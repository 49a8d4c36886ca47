package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/**
 * The slots that a template's stages read and do not write, which are held until a stage starts.
 */
final class StageImports {
  private final Grid grid;
  private final Set<Port> imports = new LinkedHashSet<>();
  private final List<Port> branches = new ArrayList<>();
  private final List<Step> carries;

  StageImports(CulledProgram culled, StageTemplate template, Grid grid) {
    this.grid = grid;
    carries = template.carries();
    Set<Step> own = new HashSet<>(template.steps());
    for (Step step : template.steps()) {
      for (Port port : culled.reads(step)) {
        if (!own.contains(port.step())) {
          imports.add(port);
        }
      }
      if (step.shape() == Step.Shape.BRANCH && Window.foldsAllAxes(step)) {
        branches.add(step.writes().get(0));
      }
    }
  }

  /** Visits the grid and slot of each value that the stage over a window reads. */
  void forEach(Window window, ObjIntConsumer<Grid> visit) {
    for (Port port : imports) {
      Grid holder = grid.holderOf(port.space());
      for (int cell = window.from(); cell < window.to(); cell++) {
        visit.accept(holder, holder.slot(port, grid.cellIn(port.space(), cell)));
      }
    }
    for (Step carry : carries) {
      for (int cell = window.from(); window.from() > 0 && cell < window.to(); cell++) {
        int before = grid.extent.before(cell, carry.along().get(0));
        if (before >= 0 && before < window.from()) {
          visit.accept(grid, grid.slot(carry.reads().get(1), before));
        }
      }
    }
    for (Port branch : branches) {
      window.joins().forEach(join -> visit.accept(grid, grid.slot(branch, join.earlierCell())));
    }
  }
}
