namespace Ratings;

public static class Rating
{
    /// <summary>Sorts a rating from 0 to 10 into its band.</summary>
    public static string Band(int rating)
    {
        if (rating >= 8)
        {
            return "high";
        }
        if (rating >= 4)
        {
            return "middle";
        }
        return "low";
    }
}
