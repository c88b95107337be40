<template>
  <b>{{ sum(2, 3) }}</b>
</template>

<script>
export default { methods: {
  sum: (a, b) => a + b,
} };
</script>
