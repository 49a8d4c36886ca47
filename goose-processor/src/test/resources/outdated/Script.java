package dev.goose.flow;

/** The signatures that OldGraph.java was compiled against. The runtime's class is loaded instead. */
public final class Script<P> {
  public interface Methods extends java.io.Serializable {
    Object call(int method, Object[] values, Arguments arguments) throws Throwable;
  }

  public Script(Class<P> pipeline, String name) {}
  @SuppressWarnings("rawtypes") public static Output output(String name) { return null; }
  public void follow(Methods methods, String text) {}
  public Blueprint<P> build() { return null; }
}
