/**
 * A blueprint as the scheduler sees it: sub-pipelines dissolved into steps that read and write
 * ports, and culled to what a pass needs. Nothing here depends on a run's values, so it is made
 * once and reused. It may use flows and the graph.
 */
@NullMarked
package dev.goose.internal.program;

import org.jspecify.annotations.NullMarked;
