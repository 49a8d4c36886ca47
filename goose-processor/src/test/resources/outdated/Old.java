import dev.goose.annotations.*;

/** OldGraph.java is what the first version of the processor wrote for this. */
@Pipeline
public interface Old {
  @Task static int one() { return 1; }
}
