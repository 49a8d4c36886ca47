package dev.goose.internal.http;

/**
 * A service gave no usable reply. The message says why, and leaves the caller to name the service.
 */
public final class ServiceException extends Exception {
  private static final long serialVersionUID = 1;

  ServiceException(String reason) {
    super(reason);
  }

  /** Returns why, never null. */
  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
