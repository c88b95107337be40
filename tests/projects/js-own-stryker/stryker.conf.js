module.exports = { testRunner: "jest", reporters: ["json"], thresholds: { break: 100 } };
