package dev.goose.internal.code;

import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.util.Textifier;
import org.objectweb.asm.util.TraceClassVisitor;
import org.objectweb.asm.util.TraceMethodVisitor;

/** A class's bytecode, without lines, local names, or annotations that running code cannot see. */
final class ClassFile {
  /** javac numbers a class's lambdas in one sequence, so adding one renames those after it. */
  private static final Pattern LAMBDA = Pattern.compile("(?<=\\.)lambda\\$[\\w$]+(?=\\()");

  private static final ClassValue<AtomicReference<@Nullable ClassFile>> LATEST =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable ClassFile> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  final ClassNode node = new ClassNode();
  private final byte[] bytes;
  private final IdentityHashMap<MethodNode, String> digests = new IdentityHashMap<>();
  private final IdentityHashMap<MethodNode, MethodSummary> summaries = new IdentityHashMap<>();

  private ClassFile(Class<?> type, byte[] bytes) {
    this.bytes = bytes;
    try {
      new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    } catch (IllegalArgumentException e) {
      throw new UnsureException("the class file of " + type.getName() + " is unreadable: " + e);
    }
    for (MethodNode method : node.methods) {
      method.invisibleAnnotations = null;
      method.invisibleParameterAnnotations = null;
    }
  }

  /**
   * Returns the code that a class has now. JShell redefines a class in place, and its loader then
   * gives the new bytes. A file that has changed on disk may or may not be what is running.
   */
  static ClassFile read(Class<?> type) {
    Path home = ClassPath.homeOf(type);
    AtomicReference<@Nullable ClassFile> latest = LATEST.get(type);
    ClassFile known = latest.get();
    if (known != null && home != null && !Files.isDirectory(home)) {
      return known; // A loader keeps a jar open.
    }
    byte[] bytes = bytesOf(type);
    if (known != null && Arrays.equals(known.bytes, bytes)) {
      return known;
    } else if (home != null && (known != null || wasWrittenSinceStart(type, home))) {
      throw new UnsureException(type.getName() + " was rebuilt after this JVM started");
    }
    ClassFile read = new ClassFile(type, bytes);
    latest.set(read);
    return read;
  }

  /** Returns the method that this class declares with a name and descriptor, if it does. */
  @Nullable MethodNode method(String name, String descriptor) {
    for (MethodNode method : node.methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  synchronized MethodSummary summary(MethodNode method) {
    return summaries.computeIfAbsent(method, unused -> new MethodSummary(node.name, method));
  }

  /** Returns the digest of one method alone, in which all lambdas have one name. */
  synchronized String digest(MethodNode method) {
    return digests.computeIfAbsent(
        method,
        unused -> {
          Textifier text = new Textifier();
          method.accept(new TraceMethodVisitor(text));
          return Hasher.of(
              node.name,
              method.name.startsWith("lambda$") ? "lambda" : method.name,
              method.access + method.desc + method.signature,
              LAMBDA.matcher(print(text)).replaceAll("lambda"));
        });
  }

  /** Returns the digest of what an instance is made of: supertypes, annotations and fields. */
  synchronized String shape() {
    ClassNode shape = new ClassNode();
    String[] interfaces = node.interfaces.toArray(String[]::new);
    shape.visit(node.version, node.access, node.name, node.signature, node.superName, interfaces);
    shape.visibleAnnotations = node.visibleAnnotations;
    shape.fields = instanceFields();
    shape.recordComponents = node.recordComponents;
    Textifier text = new Textifier();
    shape.accept(new TraceClassVisitor(null, text, null));
    return Hasher.of(print(text));
  }

  /** Returns the classes that annotations here name, as one names a library's converter. */
  List<Type> classesInAnnotations() {
    List<@Nullable Object> found = new ArrayList<>();
    found.add(node.visibleAnnotations);
    node.fields.forEach(field -> found.add(field.visibleAnnotations));
    node.methods.forEach(method -> found.add(method.visibleAnnotations));
    List<Type> classes = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      if (found.get(i) instanceof Type type) {
        classes.add(type);
      } else if (found.get(i) instanceof List<?> more) {
        found.addAll(more);
      } else if (found.get(i) instanceof AnnotationNode annotation) {
        found.add(annotation.values);
      }
    }
    return classes;
  }

  List<FieldNode> instanceFields() {
    return node.fields.stream().filter(field -> !Modifier.isStatic(field.access)).toList();
  }

  private static String print(Textifier text) {
    StringWriter out = new StringWriter();
    text.print(new PrintWriter(out));
    return out.toString();
  }

  private static String fileOf(Class<?> type) {
    return type.getName().replace('.', '/') + ".class";
  }

  private static byte[] bytesOf(Class<?> type) {
    try (InputStream in = type.getResourceAsStream("/" + fileOf(type))) {
      if (in == null) {
        throw new UnsureException(type.getName() + " has no class file");
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UnsureException("the class file of " + type.getName() + " is unreadable: " + e);
    }
  }

  private static boolean wasWrittenSinceStart(Class<?> type, Path home) {
    Path file = Files.isDirectory(home) ? home.resolve(fileOf(type)) : home;
    return ClassLoader.getSystemClassLoader().equals(type.getClassLoader())
        && file.toFile().lastModified() > ManagementFactory.getRuntimeMXBean().getStartTime();
  }
}
