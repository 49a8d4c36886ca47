import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface Views {
  @Tabular interface Frame<R> {}

  record Row(int price, Integer units, String note) {}
  record Boxed(Integer price, int units) {}
  record Misspelt(int prise) {}
  record Widened(long price) {}
  record Nested(List<String> notes) {}
  record Nothing() {}
  record Inputs(Frame<Row> rows, List<Frame<Row>> several, Map<String, Frame<Row>> named) {}

  @Task static int boxed(Frame<Boxed> rows) { return 0; }
  @Task static int each(@Each Frame<Boxed> named) { return 0; }
  @Task static int optional(Optional<Frame<Boxed>> rows) { return 0; }
  @Task static int maybe(Optional<Frame<Misspelt>> rows) { return 0; } // [UnknownColumn] Did you mean 'price'?
  @Task static int misspelt(Frame<Misspelt> rows) { return 0; } // [UnknownColumn] 'prise', but 'rows' is a table of Row, which does not. Did you mean 'price'?
  @Task static int widened(Frame<Widened> rows) { return 0; } // [TypeMismatch] 'Widened.price' takes long, but Row.price is int
  @Task static int inside(Map<String, Frame<Boxed>> named) { return 0; } // [TypeMismatch] is Map<String, Frame<Row>>
  @Task static int keyed(@Each Frame<Row> several) { return 0; } // [BadKey] Frame<Row>
  @Task static Frame<Nested> nested() { return null; } // [BadColumn] Nested.notes is List<String>
  @Task static Frame<Nothing> nothing() { return null; } // [EmptyRow] Nothing has no components

  @Columns record Trade(double price) {} // [MissingTables] dev.goose:goose-tables
  @Columns interface Bare {} // [NoRows] Bare is not a record
}
