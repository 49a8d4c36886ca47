package dev.goose.internal.codec;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/** Java's own serialisation, for the few objects that only their class can make again. */
final class SerialForm {
  private SerialForm() {}

  static byte[] of(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw Encoder.refusal(value);
    }
    return bytes.toByteArray();
  }

  static Object read(byte[] bytes, Codec codec) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass described) {
            return codec.load(described.getName());
          }
        }) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new CodecException(e.toString(), e);
    }
  }
}
