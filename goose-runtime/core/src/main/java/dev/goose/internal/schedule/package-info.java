/**
 * The scheduler, which every executor shares: it decides readiness, order and liveness, and holds
 * handles to values. It runs no task and sees no optimiser; a {@link
 * dev.goose.internal.stage.StagePlanner} stands between them. It may use stages, the store and
 * events.
 */
@NullMarked
package dev.goose.internal.schedule;

import org.jspecify.annotations.NullMarked;
