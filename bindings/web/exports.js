export { load, loadRules, moveName, PASS };
