exports.total = (price, count) => price * count;
exports.net = (gross, tax) => gross - tax;
