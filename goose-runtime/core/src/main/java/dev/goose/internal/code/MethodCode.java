package dev.goose.internal.code;

import org.objectweb.asm.tree.MethodNode;

/** A method's bytecode, and the class that declares it. */
record MethodCode(Class<?> owner, MethodNode method) {
  /** Returns what a user would call it. A lambda goes by the method that it was written in. */
  String name() {
    String name = method.name.replaceFirst("^lambda\\$([^$]+).*", "$1");
    String type = owner.getName().substring(owner.getName().lastIndexOf('.') + 1);
    return name.equals("<clinit>") || name.equals("static")
        ? "the static initialiser of " + type
        : name.equals("<init>") || name.equals("new")
            ? "a constructor of " + type
            : type + "." + name;
  }
}
