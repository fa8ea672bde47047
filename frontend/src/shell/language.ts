// uPlot hands navigator.language to Intl as it loads. Under LANG=C, WebKitGTK's is no language tag, and the error would
// leave the whole window blank. So this runs before any other module.
Object.defineProperty(navigator, "language", { value: new Intl.NumberFormat().resolvedOptions().locale });
