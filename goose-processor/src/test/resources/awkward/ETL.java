import dev.goose.annotations.*;

/** Its constant ETL would hide its own name, and its records have names that generated code uses. */
@Pipeline
final class ETL {
  record Inputs(int first, int second) {}
  record Output(int value) {}
  record Body(Output output) {}
  record Object(Body body) {}
  record Chunk1(Object object) {}

  @Task static Output output(int first) { return new Output(first); }
  @Task static Body body(Output output) { return new Body(output); }
  @Task static Object object(Body body) { return new Object(body); }
  @Task static Chunk1 chunk(Object object) { return new Chunk1(object); }
  @Task static int etl(Chunk1 chunk, int second) { return chunk.object().body().output().value() + second; }
}
