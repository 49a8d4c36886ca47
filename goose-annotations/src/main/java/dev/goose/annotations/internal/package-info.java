/** What generated code and the runtime say about themselves. Pipelines have no use for it. */
package dev.goose.annotations.internal;
