import { Component, type ReactNode } from "react";

/** Shows why the file could not be drawn, in place of a blank page. */
export class Failure extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? (
      <div className="notice" role="alert">
        <h2>This file cannot be shown</h2>
        <p>{error.message}</p>
      </div>
    ) : (
      this.props.children
    );
  }
}
