// uPlot hands navigator.language to Intl as it loads. Under LANG=C, WebKitGTK's is no language tag, and the error would
// leave the whole window blank.
Object.defineProperty(navigator, "language", { value: new Intl.NumberFormat().resolvedOptions().locale });
