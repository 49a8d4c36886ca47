/** What generated code says about itself. Pipelines have no use for it. */
package dev.goose.annotations.internal;
