/**
 * The class report's CSS, for a desktop, a phone and paper. Bars are SVG, because browsers do not print CSS
 * backgrounds.
 */
export const REPORT_STYLE = `
  :root { --ink: #1c2330; --quiet: #566072; --rule: #d5d9e0; --bar: #2f6fb3; --weak: #b5462f; --look: #fff6dc; }
  * { box-sizing: border-box; }
  body { font: 16px/1.45 system-ui, sans-serif; color: var(--ink); background: #fff; max-width: 60rem; margin: 0 auto; padding: 1.25rem 1rem 3rem; overflow-wrap: anywhere; }
  h1 { font-size: 1.7rem; margin: 0; }
  h2 { font-size: 1.2rem; margin: 2rem 0 0.6rem; break-after: avoid; }
  h3 { font-size: 1rem; margin: 0; }
  p { margin: 0.3rem 0; }
  ul { margin: 0; padding-left: 1.2rem; }
  pre { font-size: 0.8rem; white-space: pre-wrap; margin: 0.3rem 0; color: var(--quiet); }
  .quiet { color: var(--quiet); }
  .looks { background: var(--look); border: 1px solid #e0c467; border-radius: 8px; padding: 0.2rem 1rem 0.8rem; margin-top: 1.25rem; }
  .looks h2 { margin-top: 0.7rem; }
  .looks li { margin: 0.3rem 0; }
  .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: 0 2.5rem; }
  .spread { width: 100%; max-width: 30rem; font-size: 13px; text-anchor: middle; fill: var(--ink); }
  .spread rect, .rate .passed { fill: var(--bar); }
  .spread line { stroke: var(--quiet); }
  .rate { width: 100%; height: 0.8rem; display: block; fill: var(--rule); }
  .rate .passed.weak { fill: var(--weak); }
  table { border-collapse: collapse; width: 100%; }
  th, td { text-align: left; vertical-align: top; padding: 0.3rem 0.6rem 0.3rem 0; }
  .number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
  .rates th, .rates td { font-weight: normal; font-size: 0.8rem; padding-block: 0.1rem; vertical-align: middle; }
  .rates td:first-of-type { width: 30%; }
  .mistake { display: flex; gap: 1rem; align-items: flex-start; padding: 0.8rem 0; border-top: 1px solid var(--rule); }
  .board { flex: none; width: 5.5rem; font: bold 20px system-ui, sans-serif; text-anchor: middle; fill: var(--ink); }
  .board rect { fill: #fff; stroke: var(--quiet); }
  .board rect.line { fill: #ffe08a; }
  .everyone tr { border-top: 1px solid var(--rule); }
  .everyone tbody th { font-weight: 600; width: 30%; }
  .mistake, tr, li, .charts section { break-inside: avoid; }
  @media (max-width: 32rem) {
    .everyone thead { display: none; }
    .everyone tr { display: grid; grid-template-columns: 1fr auto; }
    .everyone tbody th { width: auto; }
    .everyone td:last-child { grid-column: span 2; padding-top: 0; }
  }
  @media print { body { font-size: 10.5pt; padding: 0; max-width: none; } }
`;
