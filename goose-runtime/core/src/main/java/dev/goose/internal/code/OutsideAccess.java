package dev.goose.internal.code;

import java.util.regex.Pattern;

/** What a call into the JDK or a library does with the world outside its arguments. */
enum OutsideAccess {
  CLOCK(
      "reads the clock",
      "[\\w/]+\\.currentTimeMillis\\(.*|(?!java/)[\\w/]+\\.now\\(\\).*",
      "java/time/[\\w/]+\\.(now|dateNow)\\((Ljava/time/ZoneId;)?\\).*",
      "java/time/(Clock|InstantSource)\\.(system\\w*|tick[A-Z]\\w*)\\(.*",
      "java/util/Date\\.<init>\\(\\)V",
      "java/util/Calendar\\.getInstance.*",
      "java/util/GregorianCalendar\\.<init>\\([^I].*",
      "java/nio/file/Files\\.(getLastModifiedTime|getAttribute|getOwner|getFileStore).*",
      "java/nio/file/attribute/\\w+\\.\\w+Time\\(.*",
      "java/io/File\\.(lastModified|get\\w+Space)\\(.*"),
  RANDOMNESS(
      "draws unseeded random numbers",
      "java/lang/(Strict)?Math\\.random.*",
      "java/util/(Splittable)?Random\\.<init>\\(\\)V",
      "java/util/concurrent/ThreadLocalRandom\\..*",
      "java/security/SecureRandom\\..*",
      "java/security/KeyPairGenerator\\.gen.*|javax/crypto/KeyGenerator\\.generateKey.*",
      "java/util/UUID\\.randomUUID.*",
      "java/util/Collections\\.shuffle\\(Ljava/util/List;\\)V",
      "java/util/random/RandomGenerator[\\w$]*\\.(of|getDefault)\\(.*\\)L.*Generator;",
      "java/util/random/RandomGeneratorFactory\\.create\\(\\).*"),
  PROGRAM(
      "starts a program",
      "java/lang/ProcessBuilder\\.start.*",
      "java/lang/Runtime\\.exec.*",
      "javax/(script|tools)/.*|java/util/spi/ToolProvider\\.run.*"),
  SERVICE(
      "reads from outside the JVM",
      "java/net/(\\w*Socket|\\w*URLConnection|NetworkInterface|http/HttpClient|http/WebSocket)\\..*",
      "java/net/Inet\\w*Address\\.get(AllByName|ByName|LocalHost|\\w*HostName)\\(.*",
      "java/nio/channels/\\w*(Socket|Datagram)Channel\\..*",
      "java/sql/(DriverManager|Driver|Connection|\\w*Statement)\\..*",
      "javax/(sql|naming|management|net)/.*|java/(rmi|util/prefs|lang/management)/.*",
      "java/lang/ProcessHandle\\..*",
      "java/lang/System\\.(console|in)\\b.*"),

  /** Opens a URL or a file by its name. */
  READ_BY_NAME(
      "reads a file that no Path input names",
      "java/net/URL\\.(open\\w+|getContent)\\(.*",
      "java/(io/(FileInputStream|FileReader|RandomAccessFile)|util/(zip/ZipFile|jar/JarFile))"
          + "\\.<init>\\(Ljava/lang/String;.*",
      "javax/xml/parsers/\\w+\\.parse\\(Ljava/lang/String;.*",
      "(javax/xml/transform/stream/StreamSource|org/xml/sax/InputSource)"
          + "\\.<init>\\(Ljava/lang/String;.*",
      "javax/.*\\(Ljava/net/URL;.*"),
  WRITE_BY_NAME(
      "writes a file",
      "java/(io/(FileOutputStream|FileWriter|PrintWriter|PrintStream)|util/Formatter)"
          + "\\.<init>\\(Ljava/lang/String;.*"),

  /** Makes a path from text, which matters only if something then reads it. */
  NEW_PATH(
      "reads a file that no Path input names",
      "java/nio/file/(Path\\.of|Paths\\.get|FileSystem\\.getPath)\\(.*",
      "java/io/File\\.(<init>\\(Ljava/(lang/String|net/URI);|listRoots).*"),

  /** Goes from a path to one that need not lie under it. */
  NEIGHBOUR(
      "reads a file that no Path input names",
      "java/nio/file/Path\\.(getParent|getRoot|resolveSibling)\\(.*",
      "java/io/File\\.getParent(File)?\\(.*"),
  WRITE(
      "writes a file",
      "java/nio/file/Files\\.(write\\w*|newOutputStream|newBufferedWriter|create\\w+|delete\\w*|set\\w+)\\(.*",
      "java/io/(FileOutputStream|FileWriter|PrintWriter|PrintStream)\\.<init>\\(Ljava/io/File;.*",
      "java/io/File\\.(mkdirs?|delete\\w*|create\\w+|set\\w+)\\(.*",
      "javax/imageio/ImageIO\\.write.*",
      "dev/goose/tables/\\w+\\.write.*"),
  WORKING_DIRECTORY(
      "reads the working directory",
      "java/nio/file/Path\\.to(AbsolutePath|RealPath|Uri)\\(.*",
      "java/io/File\\.(get(Absolute|Canonical)\\w+|toURI)\\(.*"),

  /** Passes a path on without looking at its file. A table is read only when it is computed. */
  PATH_ONLY(
      "",
      "java/nio/file/(Path|PathMatcher)\\..*",
      "java/io/File\\.(<init>|get(Name|Path)|to(Path|String)|isAbsolute|compareTo|equals|hashCode)\\(.*",
      "dev/goose/tables/.*\\)Ldev/goose/tables/.*"),
  READ(
      "reads a file",
      "java/(nio/file/Files|io/File)\\..*",
      "dev/goose/tables/Table\\..*",
      ".*\\(.*Ljava/(nio/file/Path|io/File);.*\\).*"),
  VARIABLE(
      "reads the environment", "java/lang/(System\\.getenv|ProcessBuilder\\.environment)\\(.*"),
  PROPERTY(
      "reads a system property",
      "java/lang/(System\\.getPropert(y|ies)|Integer\\.getInteger|Long\\.getLong|Boolean\\.getBoolean)\\(.*"),
  RESOURCE("reads a resource", "java/lang/Class(Loader)?\\.get(System)?Resource.*"),
  CORES("counts the cores", "java/lang/Runtime\\.availableProcessors.*"),
  DEFAULT_CHARSET(
      "uses the default character set",
      "java/nio/charset/Charset\\.defaultCharset.*",
      "java/lang/String\\.(getBytes\\(\\)|<init>\\(\\[B(II)?\\)).*",
      "java/(io/(InputStreamReader|OutputStreamWriter)|util/Scanner)\\.<init>\\(Ljava/io/\\w+Stream;\\)V"),
  NONE("");

  private final String verb;
  private final Pattern calls;

  OutsideAccess(String verb, String... calls) {
    this.verb = verb;
    this.calls = Pattern.compile(String.join("|", calls));
  }

  /** Returns the first kind that a call is of, given as {@code java/lang/Math.abs(I)I}. */
  static OutsideAccess of(String call) {
    for (OutsideAccess access : values()) {
      if (access.calls.matcher(call).matches()) {
        return access;
      }
    }
    return NONE;
  }

  String verb() {
    return verb;
  }
}
