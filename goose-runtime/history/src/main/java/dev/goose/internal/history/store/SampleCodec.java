package dev.goose.internal.history.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.history.Measures;
import dev.goose.internal.history.Parameters;
import dev.goose.internal.history.Sample;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The stored form of a {@link Sample}. Only what is known takes space. */
final class SampleCodec {
  private static final byte VERSION = 1;

  // Each entry begins with a bit for each measure that it has, and then these.
  private static final int KEYED = 1 << 14;
  private static final int NEW_PARAMETERS = 1 << 13;

  private static final int WIDTH_BYTES = 3 * Long.BYTES;
  private static final int LARGEST_ENTRY =
      Short.BYTES + Integer.BYTES + 8 * (5 + Measures.ALL.size());

  private SampleCodec() {}

  static byte[] encode(Sample sample) {
    // The calls of a fan-out mostly share their parameters, which are then written once.
    var newParameters = new IdentityHashMap<Sample.Entry, byte[]>();
    int size = 2 + sample.widths().size() * WIDTH_BYTES + sample.entries().size() * LARGEST_ENTRY;
    Map<String, Double> previous = Map.of();
    for (Sample.Entry entry : sample.entries()) {
      Map<String, Double> parameters = entry.execution().call().parameters();
      if (!parameters.equals(previous)) {
        byte[] text = Parameters.format(parameters).getBytes(US_ASCII);
        newParameters.put(entry, text);
        size += text.length;
        previous = parameters;
      }
    }

    ByteBuffer out = ByteBuffer.allocate(size).put(VERSION).put((byte) sample.widths().size());
    for (Sample.Width width : sample.widths()) {
      out.putLong(width.run()).putLong(width.ranAt()).putLong(width.calls());
    }
    for (Sample.Entry entry : sample.entries()) {
      Execution execution = entry.execution();
      int start = out.position();
      int flags = 0;
      out.putShort((short) flags).putLong(entry.run()).putLong(entry.ranAt());
      out.putLong(execution.count()).putDouble(execution.call().inputBytes());
      if (execution.call().keyHash().isPresent()) {
        flags |= KEYED;
        out.putLong(execution.call().keyHash().getAsLong());
      }
      byte[] parameters = newParameters.get(entry);
      if (parameters != null) {
        flags |= NEW_PARAMETERS;
        out.putInt(parameters.length).put(parameters);
      }
      for (Measure measure : Measures.ALL) {
        if (!Double.isNaN(execution.amount(measure))) {
          flags |= 1 << Measures.index(measure);
          out.putDouble(execution.amount(measure));
        }
      }
      out.putShort(start, (short) flags);
    }
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  static Sample decode(String task, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (in.get() != VERSION) {
      throw new IllegalArgumentException("a sample is in an unknown format");
    }
    List<Sample.Width> widths = new ArrayList<>();
    for (int left = in.get(); left > 0; left--) {
      widths.add(new Sample.Width(in.getLong(), in.getLong(), in.getLong()));
    }
    List<Sample.Entry> entries = new ArrayList<>();
    Map<String, Double> parameters = Map.of();
    while (in.hasRemaining()) {
      int flags = in.getShort();
      long run = in.getLong();
      long ranAt = in.getLong();
      long count = in.getLong();
      double inputBytes = in.getDouble();
      OptionalLong key =
          (flags & KEYED) == 0 ? OptionalLong.empty() : OptionalLong.of(in.getLong());
      if ((flags & NEW_PARAMETERS) != 0) {
        int length = in.getInt();
        parameters = Parameters.parse(new String(bytes, in.position(), length, US_ASCII));
        in.position(in.position() + length);
      }
      var execution = Execution.builder(new Call(task, inputBytes, key, parameters)).count(count);
      for (Measure measure : Measures.ALL) {
        if ((flags & (1 << Measures.index(measure))) != 0) {
          execution.amount(measure, in.getDouble());
        }
      }
      entries.add(new Sample.Entry(run, ranAt, execution.build()));
    }
    return new Sample(entries, widths);
  }
}
