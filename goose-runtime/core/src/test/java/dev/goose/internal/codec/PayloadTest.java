package dev.goose.internal.codec;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A value's bytes are the same in whatever pieces they are taken. */
class PayloadTest {
  private final Codec codec = new Codec(getClass().getClassLoader());

  @Test
  void aValueIsReadFromPiecesOfAnySize() {
    Random random = new Random(1);
    double[] doubles = random.doubles(40_000).toArray();
    String text = "\u00e9\u4e16".repeat(70_000);
    Payload bytes = codec.outline(List.of("a", doubles, text, "x".repeat(200_000), 7L)).bytes();
    ByteSource.Reader inPieces =
        (offset, into) ->
            into.put(bytes.slice(offset, Math.min(into.remaining(), 1 + random.nextInt(50))));

    List<?> copy = (List<?>) codec.decode(new ByteSource(inPieces, bytes.length()), List.of());

    assertThat((double[]) copy.get(1)).isEqualTo(doubles);
    assertThat(copy.subList(2, 5)).containsExactly(text, "x".repeat(200_000), 7L).inOrder();
  }
}
