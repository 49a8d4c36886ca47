package dev.goose.internal.remote.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.GooseException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.remote.protocol.Messages.Request;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.Transport;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Typed requests and replies, over a transport's bytes. Thread-safe. */
public final class Peers {
  public static final System.Logger LOG = System.getLogger("dev.goose");

  /** Nodes that differ in this cannot work together. The JDK's objects travel field by field. */
  private static final String PROTOCOL = "protocol 6 on Java " + Runtime.version().feature();

  private static final Codec CODEC = new Codec(Peers.class.getClassLoader());

  /** What a handler threw, so that it is not taken for a failure of the transport. */
  private record Refusal(String message) {}

  /** A request that has been sent, and what completes when it has been answered or has failed. */
  public record Exchange<R>(CompletableFuture<?> ended) {
    /**
     * Waits for the reply, on a thread that nobody will interrupt.
     *
     * @throws GooseException if the other node could not do what was asked
     */
    public R await() throws NodeLostException {
      Object reply = Objects.requireNonNull(CODEC.decode(Peers.await(ended)));
      if (reply instanceof Refusal refusal) {
        throw new GooseException(refusal.message());
      }
      @SuppressWarnings("unchecked") // Each request names the type of its reply.
      R typed = (R) reply;
      return typed;
    }
  }

  private final Transport transport;

  public Peers(Transport transport) {
    this.transport = transport;
  }

  /** Returns this node's own address. */
  public String address() {
    return transport.address();
  }

  /**
   * Sends a request.
   *
   * @param lost what fails if the caller learns by other means that the node has gone
   */
  public <R> Exchange<R> send(String to, Request<R> request, CompletableFuture<byte[]> lost) {
    return exchange(request, bytes -> transport.send(to, bytes), lost);
  }

  /** As {@link #send}, but by some other way than the transport's usual one. */
  public static <R> Exchange<R> exchange(
      Request<R> request,
      Function<byte[], CompletableFuture<byte[]>> delivery,
      CompletableFuture<byte[]> lost) {
    return new Exchange<>(CompletableFuture.anyOf(delivery.apply(CODEC.encode(request)), lost));
  }

  /** Sends a request and waits for its reply, as {@link Exchange#await} does. */
  public <R> R call(String to, Request<R> request, CompletableFuture<byte[]> lost)
      throws NodeLostException {
    return send(to, request, lost).await();
  }

  /** Sends a request whose loss does no harm, and ignores what becomes of it. */
  public void tell(String to, Request<Messages.Nothing> request) {
    transport.post(to, CODEC.encode(request));
  }

  /**
   * Asks a worker what it offers. The request is empty and the reply starts with plain text, so
   * that any two versions can tell that they differ.
   *
   * @throws GooseException if it has another version
   */
  public Messages.WorkerDescription describe(String worker) throws NodeLostException {
    byte[] reply = await(transport.send(worker, new byte[0]));
    String[] lines = new String(reply, ISO_8859_1).split("\n", 2);
    if (!lines[0].equals(PROTOCOL)) {
      throw new GooseException(
          "it needs the driver's versions of GOOSE and Java, but has %s against %s"
              .formatted(
                  lines[0].startsWith("protocol") ? lines[0] : "an older protocol", PROTOCOL));
    }
    return (Messages.WorkerDescription)
        Objects.requireNonNull(CODEC.decode(lines[1].getBytes(ISO_8859_1)));
  }

  /** Returns a worker's reply to {@link #describe}. */
  public static byte[] replyOf(Messages.WorkerDescription description) {
    return (PROTOCOL + "\n" + new String(CODEC.encode(description), ISO_8859_1))
        .getBytes(ISO_8859_1);
  }

  /** Returns the reply that a handler gives to a request, or why it gives none. */
  public static byte[] answer(byte[] request, Function<Request<?>, Object> handler) {
    try {
      return CODEC.encode(
          handler.apply((Request<?>) Objects.requireNonNull(CODEC.decode(request))));
    } catch (GooseException e) {
      return CODEC.encode(new Refusal(String.valueOf(e.getMessage())));
    } catch (RuntimeException | Error e) {
      LOG.log(System.Logger.Level.WARNING, "Could not answer another node", e);
      return CODEC.encode(new Refusal("Another node could not answer: " + e));
    }
  }

  private static byte[] await(CompletableFuture<?> reply) throws NodeLostException {
    try {
      return (byte[]) reply.join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof NodeLostException lost) {
        throw lost;
      }
      throw cause instanceof GooseException known
          ? known
          : new GooseException("A request to another node failed: " + cause, cause);
    }
  }
}
