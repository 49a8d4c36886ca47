package dev.goose.internal.tables.query;

import static dev.goose.internal.tables.expression.Header.plain;

import dev.goose.internal.storage.Demand;
import dev.goose.internal.tables.expression.Header;
import dev.goose.tables.Groups;
import dev.goose.tables.Table;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * What a task's bytecode says about tables, with that of its lambdas and of the methods that it
 * hands tables or expressions to, or gets them from. Names are {@link Header#plain}.
 *
 * @param columns those whose constants it reads, and the words of any SQL
 * @param components those of the records whose classes it names
 * @param readsRows whether it asks some table for whole rows
 */
record ColumnReferences(
    Set<String> columns, Set<String> components, boolean readsRows, boolean returnsTable) {
  static final ColumnReferences UNKNOWN = new ColumnReferences(Set.of(), Set.of(), true, false);
  private static final String TABLE = Type.getInternalName(Table.class);
  private static final String PACKAGE = "dev/goose/tables/";
  private static final String INITIALISER = "<clinit>";
  private static final Pattern STAR =
      Pattern.compile("(?i)(select|distinct|[,.])\\s*\\*|^\\s*from\\b");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final int MOST_METHODS = 200;
  private static final Set<String> READING_ROWS =
      Set.of(
          "rows",
          "forEach",
          "format",
          "print",
          "writeParquet",
          "writeCsv",
          "writeCsvForSpreadsheet");

  /** These read every column of their own table, whatever record is made from it. */
  private static final Set<String> READING_ALL = Set.of("distinct()", "unpivot(");

  private static final ClassValue<Map<String, ColumnReferences>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<String, ColumnReferences> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  static ColumnReferences of(Demand.Method start) {
    return KNOWN
        .get(start.owner())
        .computeIfAbsent(start.name(), unused -> new Search(start).run());
  }

  private static final class Search extends MethodVisitor {
    private record Target(String owner, String name) {}

    private final Demand.Method start;
    private final Set<Target> seen = new HashSet<>();
    private final Deque<Target> waiting = new ArrayDeque<>();
    private final Set<String> columns = new HashSet<>();
    private final Set<String> words = new HashSet<>();
    private final Set<String> classes = new HashSet<>();
    private boolean initialising;
    private boolean readsRows;
    private boolean readsAll;
    private boolean hasSql;
    private boolean hasStar;

    Search(Demand.Method start) {
      super(Opcodes.ASM9);
      this.start = start;
    }

    ColumnReferences run() {
      call(Type.getInternalName(start.owner()), start.name(), "");
      Set<String> components = new HashSet<>();
      try {
        while (!waiting.isEmpty() && seen.size() < MOST_METHODS) {
          read(waiting.pop());
        }
        for (String name : classes) {
          Class<?> type = Class.forName(name, false, start.owner().getClassLoader());
          for (RecordComponent it :
              type.isRecord() ? type.getRecordComponents() : new RecordComponent[0]) {
            components.add(plain(it.getName()));
          }
        }
        boolean returnsTable =
            Arrays.stream(start.owner().getDeclaredMethods())
                .anyMatch(
                    it -> it.getName().equals(start.name()) && it.getReturnType() == Table.class);
        columns.addAll(hasSql ? words : Set.of());
        boolean whole = readsAll || (hasSql && hasStar) || !waiting.isEmpty();
        return new ColumnReferences(
            columns, whole ? Set.of() : components, readsRows || whole, returnsTable);
      } catch (IOException | ClassNotFoundException | LinkageError | IllegalArgumentException e) {
        return UNKNOWN; // Such as a class that is too new for ASM.
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.GETSTATIC && descriptor.contains(PACKAGE)) {
        columns.add(plain(name));
        // A constant of the user's own is made from generated ones.
        follow(owner, INITIALISER);
      }
    }

    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof Type type && type.getSort() == Type.OBJECT && !initialising) {
        classes.add(type.getClassName());
      } else if (value instanceof String text && !initialising) {
        WORD.matcher(text).results().forEach(word -> words.add(plain(word.group())));
        hasStar |= STAR.matcher(text).find();
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean itf) {
      if (descriptor.contains(PACKAGE) || isOfTables(owner)) {
        call(owner, name, descriptor);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle factory, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle lambda && lambda.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          call(lambda.getOwner(), lambda.getName(), lambda.getDesc());
        } else if (argument instanceof String) {
          visitLdcInsn(argument); // The fixed parts of a concatenation.
        }
      }
    }

    private void call(String owner, String name, String descriptor) {
      if (isOfTables(owner)) {
        readsRows |= READING_ROWS.contains(name);
        readsAll |= READING_ALL.stream().anyMatch((name + descriptor)::startsWith);
        hasSql |= name.equals("sql");
      } else {
        follow(owner, name);
      }
    }

    private void follow(String owner, String name) {
      Target target = new Target(owner, name);
      if (!owner.startsWith("java/")
          && !owner.startsWith("[")
          && !isApi(owner)
          && seen.add(target)) {
        waiting.add(target);
      }
    }

    private void read(Target target) throws IOException {
      initialising = target.name.equals(INITIALISER);
      try (InputStream in = start.owner().getResourceAsStream("/" + target.owner + ".class")) {
        new ClassReader(in)
            .accept(
                new ClassVisitor(Opcodes.ASM9) {
                  @Override
                  public @Nullable MethodVisitor visitMethod(
                      int access,
                      String name,
                      String descriptor,
                      String signature,
                      String[] thrown) {
                    return name.equals(target.name) ? Search.this : null;
                  }
                },
                ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
    }

    private static boolean isOfTables(String owner) {
      return owner.equals(TABLE) || owner.startsWith(Type.getInternalName(Groups.class));
    }

    private static boolean isApi(String owner) {
      return owner.matches(
          PACKAGE
              + "(Column|Expression|Numeric|Text|Temporal|Condition|Aggregate|Ordering)(\\$\\w+)?");
    }
  }
}
