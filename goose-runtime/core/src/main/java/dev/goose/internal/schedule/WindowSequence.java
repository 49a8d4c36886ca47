package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.stage.Window;
import java.util.function.BiConsumer;

/**
 * Starts a fan-out that is too wide to plan at once, window by window, so that its plans take no
 * more memory however many keys it has. Until a window starts, this holds all that it will read.
 */
final class WindowSequence {
  /** The second has work for the cores while the first finishes. */
  private static final int WINDOWS_AT_ONCE = 2;

  private final Grid grid;
  private final Slots slots;
  private final int width;
  private final BiConsumer<Window, Runnable> starter;
  private final StageImports imports;
  private int started;

  /** Prepares to give a starter each window, with what to run when that has finished. */
  WindowSequence(
      CulledProgram culled,
      StageTemplate template,
      Grid grid,
      Slots slots,
      int width,
      BiConsumer<Window, Runnable> starter) {
    this.grid = grid;
    this.slots = slots;
    this.width = width;
    this.starter = starter;
    imports = new StageImports(culled, template, grid);
  }

  void start() {
    for (int from = 0; from < grid.extent.cells(); from += width) {
      imports.forEach(Window.at(from, width, grid.extent), slots::hold);
    }
    for (int i = 0; i < WINDOWS_AT_ONCE; i++) {
      startNext();
    }
  }

  private void startNext() {
    if (started < grid.extent.cells()) {
      Window window = Window.at(started, width, grid.extent);
      started = window.to();
      starter.accept(window, this::startNext);
      imports.forEach(window, slots::release);
    }
  }
}
