// Usage: node validate_gltf.js VALIDATOR_FOLDER FILE. Prints the Khronos validator's errors.
const [folder, file] = process.argv.slice(2);
const validator = require(require("path").resolve(folder));
validator
  .validateBytes(new Uint8Array(require("fs").readFileSync(file)), { maxIssues: 0 })
  .then(({ issues }) => {
    for (const issue of issues.messages.filter((message) => message.severity === 0).slice(0, 20))
      console.log(issue.pointer, issue.message);
    process.exitCode = issues.numErrors ? 1 : 0;
  });
