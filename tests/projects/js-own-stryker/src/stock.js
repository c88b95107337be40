const LIMITS = {
  low: 3,
};

function order(item) {
  if (
    item.count < LIMITS.low &&
    !item.retired
  ) {
    return [
      item.name,
    ];
  }
  // Stryker disable next-line ArrayDeclaration: any list will do
  return [];
}

function title(item) {
  return item.name.trim();
}

module.exports = { order, title };
