// Emscripten's clock() reads this. So it counts processor time, as the native one does.
performance.now = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};
