/**
 * Carries jobs from schedulers to an executor. The {@link dev.goose.internal.dispatch.Dispatcher}
 * is the same for all executors, and a {@link dev.goose.internal.dispatch.Backend} adapts it to one
 * kind. The one for threads of this JVM is here. It may use the scheduler, the job runner and the
 * executor's interfaces.
 */
@NullMarked
package dev.goose.internal.dispatch;

import org.jspecify.annotations.NullMarked;
