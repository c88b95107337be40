<script>
  let { a, b } = $props();
</script>

<b>{a * b}</b>
