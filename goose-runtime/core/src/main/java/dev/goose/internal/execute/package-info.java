/**
 * The job runner, which every executor shares, and the executors for one machine. An executor only
 * carries jobs from the scheduler to runners. It may use the scheduler, storage, reports and the
 * types that history records, but never an optimiser.
 */
@NullMarked
package dev.goose.internal.execute;

import org.jspecify.annotations.NullMarked;
