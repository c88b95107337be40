exports.START = "zero";

exports.sumTo = (last) => {
  let sum = 0;
  for (let n = 1; n <= last; n++) sum += n;
  return sum;
};

exports.isLarge = (n) => n > 100;

exports.later = (callback) => {
  setImmediate(callback);
};
