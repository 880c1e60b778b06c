/** The part of `XMLHttpRequest` with which Plotly loads the outlines of a geographic map. */
export class XMLHttpRequest {
  status = 0;
  responseText = "";
  onload = (): void => {};
  onerror = (): void => {};
  #url = "";

  open(_method: string, url: string): void {
    this.#url = url;
  }

  send(): void {
    const loadResponse = async (): Promise<void> => {
      const response = await fetch(this.#url);
      this.responseText = await response.text();
      this.status = response.status;
    };
    loadResponse().then(
      () => this.onload(),
      () => this.onerror(),
    );
  }
}

/** Fails to load any URL, so Plotly omits a layout image unless its source is a data URL. */
export class Image {
  onerror?: () => void;

  constructor() {
    queueMicrotask(() => this.onerror?.());
  }

  setAttribute(): void {}
}
