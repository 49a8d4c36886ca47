/**
 * The pipeline language: the annotations, and the few types that a task's signature can name. A
 * pipeline needs no other import, and this package depends on nothing.
 */
package dev.goose.annotations;
