package dev.goose.spark;

import dev.goose.spi.NodeLostException;
import dev.goose.spi.Transport;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.RpcEnvStoppedException;
import org.apache.spark.rpc.RpcTimeout;
import scala.PartialFunction;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.FutureConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Carries messages over Spark's own RPC, with the application's settings for encryption. It needs a
 * port of its own, since Spark's executors do not take requests from each other. Thread-safe.
 */
final class RpcNode implements Transport, AutoCloseable {
  private static final String NAME = "goose";
  private static final String AUTHENTICATE = "spark.authenticate";

  /** Spark closes a connection that is silent for its network timeout, which is limit enough. */
  private static final RpcTimeout NO_TIMEOUT =
      new RpcTimeout(FiniteDuration.apply(365, TimeUnit.DAYS), NAME);

  /** Runs whatever waits. */
  final ExecutorService threads = Executors.newCachedThreadPool(RpcNode::newThread);

  private final RpcEnv rpc;
  private final String address;
  private final Function<Message, Object> handler;
  private final Map<String, CompletableFuture<RpcEndpointRef>> peers = new ConcurrentHashMap<>();
  private volatile UnaryOperator<byte[]> responder = UnaryOperator.identity();

  /**
   * Listens where this JVM's part of Spark does.
   *
   * @param secret what its peers must know, if the application has no secret of its own
   * @param handler replies to each message but the engine's requests, and may block
   */
  RpcNode(SparkEnv spark, String secret, Function<Message, Object> handler) {
    this.handler = handler;
    SparkConf settings = spark.conf().clone();
    SecurityManager security = spark.securityManager();
    if (!security.isAuthenticationEnabled()) {
      settings.set(AUTHENTICATE, "true").set(AUTHENTICATE + ".secret", secret);
      security =
          new SecurityManager(
              settings,
              SecurityManager.$lessinit$greater$default$2(),
              SecurityManager.$lessinit$greater$default$3());
    }
    String host = spark.blockManager().blockManagerId().host();
    String bound =
        spark.executorId().equals(ExecutorId.DRIVER)
            ? settings.get("spark.driver.bindAddress", host)
            : host;
    int port = settings.getInt("spark.goose.port", 0);
    rpc = RpcEnv.create(NAME, bound, host, port, settings, security, 2, false);
    address = new RpcEndpointAddress(rpc.address(), NAME).toString();
    rpc.setupEndpoint(NAME, new Endpoint());
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    this.responder = responder;
  }

  @Override
  public CompletableFuture<byte[]> send(String to, byte[] request) {
    return ask(to, new Message.Request(request)).thenApply(byte[].class::cast);
  }

  @Override
  public void post(String to, byte[] request) {
    var unused = find(to).thenAccept(peer -> peer.send(new Message.Request(request)));
  }

  /** Returns a node's reply, which fails with {@link NodeLostException} if it cannot be reached. */
  CompletableFuture<Object> ask(String to, Message message) {
    return find(to)
        .thenCompose(
            peer -> FutureConverters.asJava(peer.ask(message, NO_TIMEOUT, ClassTag.AnyRef())))
        .exceptionallyCompose(
            fault -> {
              peers.remove(to);
              return CompletableFuture.failedFuture(
                  isOfTheConnection(fault) ? new NodeLostException(to) : fault);
            });
  }

  /** Returns the engine's reply to one of its requests, such as a job. */
  byte[] respond(byte[] request) {
    return responder.apply(request);
  }

  @Override
  public void close() {
    rpc.shutdown();
    threads.shutdown();
  }

  private CompletableFuture<RpcEndpointRef> find(String node) {
    return peers.computeIfAbsent(
        node,
        unused ->
            new CompletableFuture<RpcEndpointRef>()
                .completeAsync(() -> rpc.setupEndpointRefByURI(node), threads));
  }

  private Object answer(Message message) {
    return message instanceof Message.Request request
        ? respond(request.bytes())
        : handler.apply(message);
  }

  private static boolean isOfTheConnection(Throwable fault) {
    return fault instanceof IOException
        || fault instanceof RpcEnvStoppedException
        || (fault.getCause() != null && isOfTheConnection(fault.getCause()));
  }

  static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "goose-request");
    thread.setDaemon(true);
    return thread;
  }

  private final class Endpoint implements RpcEndpoint {
    @Override
    public RpcEnv rpcEnv() {
      return rpc;
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receive() {
      return onEach(RpcNode.this::answer);
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext asker) {
      return onEach(
          message ->
              threads.execute(
                  () -> {
                    try {
                      asker.reply(answer(message));
                    } catch (RuntimeException | Error e) {
                      asker.sendFailure(e);
                    }
                  }));
    }

    private static PartialFunction<Object, BoxedUnit> onEach(Consumer<Message> action) {
      return new AbstractPartialFunction<>() {
        @Override
        public boolean isDefinedAt(Object message) {
          return message instanceof Message;
        }

        @Override
        public BoxedUnit apply(Object message) {
          action.accept((Message) message);
          return BoxedUnit.UNIT;
        }
      };
    }
  }
}
