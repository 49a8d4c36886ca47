package shadows;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.List;

/** Its package has types with the names of those that generated code uses. */
@Pipeline
public interface Shadows {
  @Task static Flow flow() { return new Flow(); }
  @Task static Output output(Flow flow) { return new Output(); }
  @Task static Chunk1 chunk(Output output) { return new Chunk1(); }
  @Task(timeout = "1m") static Duration duration(Chunk1 chunk) { return new Duration(); }
  @Task static List<@Note String> notes(@Note Duration duration) { return List.of("noted"); }
  @Task static @Note int[] lengths(List<? extends @Note CharSequence> notes) { return new int[] {notes.size()}; }

  @Target(ElementType.TYPE_USE) @interface Note {}
  final class Flow {}
  final class Output {}
}
