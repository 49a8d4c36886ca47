package dev.goose.internal.history.store;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.goose.cost.Call;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Measures;
import dev.goose.internal.json.CursorDeserialiser;
import dev.goose.internal.json.JsonInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A call's fields in a request to TESS. */
class CallJson {
  @JsonDeserialize(using = Name.class)
  @Nullable String task;

  @JsonDeserialize(using = CursorDeserialiser.Amount.class)
  double inputBytes = Double.NaN;

  @Nullable Long keyHash;

  @JsonDeserialize(using = Numbers.class)
  Map<String, Double> parameters = Map.of();

  CallJson() {}

  CallJson(Call call) {
    task = call.task();
    inputBytes = Measures.orUnknown(call.inputBytes());
    keyHash = call.keyHash().isPresent() ? call.keyHash().getAsLong() : null;
    parameters = call.parameters();
  }

  static Call readCall(JsonCursor in) throws IOException {
    int line = in.line();
    return JsonInput.read(in, "a call", CallJson.class).toCall(line, "a call");
  }

  static String readName(JsonCursor in) throws IOException {
    String name = in.text();
    ExecutionRow.check("a name", name);
    return name;
  }

  /** Returns the call, given the line and the noun that an error names. */
  final Call toCall(int line, String what) {
    OptionalLong key = keyHash == null ? OptionalLong.empty() : OptionalLong.of(keyHash);
    return new Call(JsonCursor.required(task, line, what, "task"), inputBytes, key, parameters);
  }

  /** Reads a name that a store can hold. */
  static final class Name extends CursorDeserialiser<String> {
    Name() {
      super(CallJson::readName);
    }
  }

  private static final class Numbers extends CursorDeserialiser<Map<String, Double>> {
    Numbers() {
      super(Numbers::read);
    }

    private static Map<String, Double> read(JsonCursor in) throws IOException {
      in.object("'parameters'");
      Map<String, Double> numbers = new HashMap<>();
      for (String name = in.field(); name != null; name = in.field()) {
        numbers.put(name, in.number());
      }
      return numbers;
    }
  }
}
